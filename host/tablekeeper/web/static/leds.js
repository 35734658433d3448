// Draws the bench's LEDs from what its firmware sent out: the ring with seat 0 at the foot, then the strip.
const ASK_EVERY_MS = 120;
const RING = { x: 85, y: 85, radius: 68 };
const STRIP = { left: 190, width: 520, perRow: 30 };

function dot(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
  pen.stroke();
}

function draw(canvas, { colours, ring, strip }) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.strokeStyle = "#555";
  ring.forEach((led, step) => {
    const angle = (2 * Math.PI * step) / ring.length;
    dot(pen, RING.x - RING.radius * Math.sin(angle), RING.y + RING.radius * Math.cos(angle), 8, colours[led]);
  });
  const pitch = STRIP.width / STRIP.perRow;
  const rowHeight = canvas.height / Math.ceil(strip.length / STRIP.perRow);
  strip.forEach((led, index) => {
    const [row, column] = [Math.floor(index / STRIP.perRow), index % STRIP.perRow];
    dot(pen, STRIP.left + pitch * (column + 0.5), rowHeight * (row + 0.5), 7.5, colours[led]);
  });
}

let leds;

function redraw() {
  const canvas = document.querySelector(".leds canvas");
  if (leds && canvas) draw(canvas, leds);
}

async function ask() {
  if (!document.hidden && document.querySelector(".leds canvas")) {
    const response = await fetch("/page/lights/bench").catch(() => null);
    leds = response?.ok && (await response.json());
    redraw();
  }
  setTimeout(ask, ASK_EVERY_MS);
}

// A fresh canvas must be filled before it is painted, but the page need not wait for that.
document.addEventListener("drawn", () => requestAnimationFrame(redraw));
ask();
