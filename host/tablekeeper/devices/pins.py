"""The default wiring, as BCM GPIO numbers. Settings, diagrams and docs all follow this file."""

SPI_GPIO = {"ce1": 7, "ce0": 8, "miso": 9, "mosi": 10, "sclk": 11}
BUTTON_GPIO = {"ball": 5, "cube": 6, "cone": 13, "star": 19, "up": 26, "down": 16, "ok": 20}
BUZZER_GPIO = 12
JIG_GPIO = {"start": 17, "pass": 27, "fail": 22}
PICO_LED_DATA_GP = 2
