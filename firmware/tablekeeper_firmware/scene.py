"""What the strip shows at each moment. Integers only, since the Pico's floats are coarse and slow."""

from array import array

from tablekeeper_firmware.protocol import (
    BLINK,
    IDLE_MA_PER_LED,
    MAX_CURRENT_MA,
    MAX_LOOKS,
    PULSE,
    STEADY,
    look,
)

FULL = 256
FULL_GAIN = 16384  # Fine enough to dim 300 white LEDs, and no product passes 30 bits.
CHANNEL_MA = 20
BLINK_MS = 500
# A look's turn on a shared LED holds two blinks or one pulse, so that its pattern can be told.
TURN_MS = 1000
# Every number of looks divides this many turns.
CYCLE_MS = 60 * TURN_MS
PULSE_FLOOR = 32

TEST_COLOUR_MS = 1000
# Two frames, so that the dot misses no LED.
TEST_STEP_MS = 50
_TEST_COLOURS = (look(STEADY, 64, 0, 0), look(STEADY, 0, 64, 0), look(STEADY, 0, 0, 64))
_TEST_DOT = look(STEADY, 64, 64, 64)


class Scene:
    """Runs that do not overlap, dimmed so that no moment draws more than the limit.

    Its memory is taken once: built from lists, the largest scenes would fragment the heap.
    """

    def __init__(self, most_runs: int) -> None:
        # For each run: first LED, number of LEDs, number of looks, the looks.
        self._table = array("I", range(most_runs * (3 + MAX_LOOKS)))
        self.clear()

    def clear(self) -> None:
        self._used = 0
        self._end_led = 0
        self._peak = 0
        self._led_count = 0
        self._gain = 0
        self.animated = False

    def add(self, run: tuple[int, ...]) -> None:
        first = run[0]
        count = run[1]
        looks = run[2:]
        # Rising and apart: so the current estimate holds, and the table cannot overflow.
        if first < self._end_led:
            raise ValueError
        self._end_led = first + count
        self._peak += count * max(_channel_sum(each) for each in looks)
        self.animated = self.animated or len(looks) > 1 or looks[0] >> 24 != STEADY
        for part in ((first, count, len(looks)), looks):
            for number in part:
                self._table[self._used] = number
                self._used += 1

    def finish(self, led_count: int, limit_ma: int) -> None:
        if self._end_led > led_count:
            raise ValueError
        self._led_count = led_count
        # One gain for the whole scene: per frame, a blink would make its steady neighbours flicker.
        spare_ma = max(0, min(limit_ma, MAX_CURRENT_MA) - led_count * IDLE_MA_PER_LED)
        self._gain = min(FULL_GAIN, spare_ma * 255 // CHANNEL_MA * FULL_GAIN // max(1, self._peak))

    def frame(self, age_ms: int) -> bytearray:
        """Green, red and blue for each LED, as the strip takes them."""
        frame = bytearray(3 * self._led_count)
        levels = [_level(pattern, age_ms) * self._gain // FULL for pattern in (STEADY, BLINK, PULSE)]
        table = self._table
        turn = age_ms // TURN_MS
        at = 0
        while at < self._used:
            first = table[at]
            count = table[at + 1]
            looks = table[at + 2]
            shown = table[at + 3 + turn % looks]
            level = levels[shown >> 24]
            green = (shown >> 8 & 255) * level // FULL_GAIN
            red = (shown >> 16 & 255) * level // FULL_GAIN
            blue = (shown & 255) * level // FULL_GAIN
            frame[3 * first : 3 * (first + count)] = bytes((green, red, blue)) * count
            at += 3 + looks
        return frame


def no_host() -> Scene:
    return _one_run(1, MAX_CURRENT_MA, (0, 1, look(PULSE, 48, 16, 0)))


def self_test_ms(led_count: int) -> int:
    return len(_TEST_COLOURS) * TEST_COLOUR_MS + led_count * TEST_STEP_MS


def self_test(led_count: int, limit_ma: int, age_ms: int) -> Scene:
    """Red, green and blue on every LED, then a white dot from the first to the last."""
    dot_ms = age_ms - len(_TEST_COLOURS) * TEST_COLOUR_MS
    if dot_ms < 0:
        return _one_run(led_count, limit_ma, (0, led_count, _TEST_COLOURS[age_ms // TEST_COLOUR_MS]))
    return _one_run(led_count, limit_ma, (dot_ms // TEST_STEP_MS, 1, _TEST_DOT))


def _one_run(led_count: int, limit_ma: int, run: tuple[int, ...]) -> Scene:
    scene = Scene(1)
    scene.add(run)
    scene.finish(led_count, limit_ma)
    return scene


def _channel_sum(packed: int) -> int:
    return (packed >> 16 & 255) + (packed >> 8 & 255) + (packed & 255)


def _level(pattern: int, age_ms: int) -> int:
    """Every pattern starts at full, so that a new marker shows at once."""
    if pattern == BLINK:
        return FULL if age_ms % BLINK_MS < BLINK_MS // 2 else 0
    if pattern == PULSE:
        ramp = abs(2 * (age_ms % TURN_MS) - TURN_MS) * FULL // TURN_MS
        # Squared, because the eye sees a linear ramp as mostly bright.
        return PULSE_FLOOR + (FULL - PULSE_FLOOR) * ramp * ramp // (FULL * FULL)
    return FULL
