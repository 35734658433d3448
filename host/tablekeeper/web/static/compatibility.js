// Safari 15.4 is the oldest browser that runs these pages. It lacks two calls, which are supplied here.
// An older one is told why nothing works, so this file keeps to syntax that any browser can read.
(function () {
  if (!window.HTMLDialogElement) {
    document.getElementById("too-old").removeAttribute("hidden");
    return;
  }
  if (!AbortSignal.timeout) {
    AbortSignal.timeout = function (durationMs) {
      var controller = new AbortController();
      setTimeout(controller.abort.bind(controller), durationMs);
      return controller.signal;
    };
  }
  if (!HTMLFormElement.prototype.requestSubmit) {
    HTMLFormElement.prototype.requestSubmit = function () {
      var button = document.createElement("button");
      button.hidden = true;
      this.appendChild(button).click();
      button.remove();
    };
  }
})();
