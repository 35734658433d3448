// A Pi on its own hotspot has no time server, so the table's screen tells it the date.
// The table's own machine has nothing new to tell.
if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) {
  navigator.sendBeacon("/page/clock", new Blob([JSON.stringify({ unix_ms: Date.now() })], { type: "application/json" }));
}
