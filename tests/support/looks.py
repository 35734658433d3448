"""What can be checked of a page's looks, in the browser."""

from axe_playwright_python.base import AXE_SCRIPT

# The first two are alike from their beginning, and so are the next two.
NAMES = (
    "山田太郎",
    "山田花子",
    "Michael",
    "Michelle",
    "そんちょう",
    "Alexandria Montgomery",
    "Alexandria Montague",
    "Jo",
    "田中さんのお母さん",
    "Émile",
)
SIZES = ((390, 844), (768, 1024), (1280, 800))

# Text that a box cuts off, or that lies beyond the screen's edge.
_CUT_TEXT = """(whole) => {
  const cut = [];
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const holder = text.parentElement;
    if (!text.data.trim() || !holder.checkVisibility({ visibilityProperty: true })) continue;
    if (holder.closest(".unseen, .auto-submit, .x-picker legend, svg, option, textarea")) continue;
    const range = document.createRange();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    // A font's own box is taller than a tight line.
    const slack = parseFloat(getComputedStyle(holder).fontSize) * 0.25;
    const leaves = (frame) => box.left < frame.left - 1 || box.right > frame.right + 1
      || box.top < frame.top - slack || box.bottom > frame.bottom + slack;
    const beyond = whole ? 0 : Infinity;
    let isCut = leaves({ left: 0, right: innerWidth, top: -beyond, bottom: innerHeight + beyond });
    for (let frame = holder; frame && !isCut; frame = frame.parentElement) {
      const clips = getComputedStyle(frame).overflowX !== "visible";
      isCut = (clips || frame.matches("li, button, td, th")) && leaves(frame.getBoundingClientRect());
    }
    if (isCut) cut.push(text.data.trim());
  }
  return cut;
}"""
# Controls that need scrolling, or that something lies over.
_OUT_OF_VIEW = """(selector) => {
  const shown = [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  if (!shown.length) return [`nothing is ${selector}`];
  return shown.filter((each) => {
    const box = each.getBoundingClientRect();
    const top = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return box.top < 0 || box.bottom > innerHeight + 1 || (top?.closest(".dock") && !each.closest(".dock"));
  }).map((each) => [each.textContent.trim().slice(0, 20), Math.round(each.getBoundingClientRect().bottom)]);
}"""


def resize(page, size):
    wanted = {"width": size[0], "height": size[1]}
    if page.viewport_size != wanted:
        page.set_viewport_size(wanted)
    # At once, where the browser's own event would wait for a frame to be painted.
    page.evaluate("dispatchEvent(new Event('resize'))")


def cut_text(page, *, whole=False):
    """With `whole`, the page may not be longer than the screen either."""
    return page.evaluate(_CUT_TEXT, whole)


def out_of_view(page, selector):
    return page.evaluate(_OUT_OF_VIEW, selector)[-2:]


def accessibility_faults(page):
    """By axe's rules for WCAG 2.2, levels A and AA."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    found = page.evaluate("(runOnly) => axe.run({ runOnly, resultTypes: ['violations'] })", rules)
    return [(fault["id"], fault["nodes"][0]["html"][:120]) for fault in found["violations"]]
