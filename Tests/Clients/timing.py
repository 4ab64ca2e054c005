"""Times the web reader at a phone's size, with the processor slowed four times. `make bench ARGS=phone` runs it.

The arguments are the server's address, and then `COMMENTS=PATH` for each thread. It prints rows of a Markdown table.
"""

import re
import statistics
import sys
from collections.abc import Callable

from playwright.sync_api import Browser, Locator, Page, expect
from rig import chromium, device, sign_in

RUNS = 9

# Starts a clock when the finger lifts, and stops it after the first frame that shows an element of the selector.
STOPWATCH = """(selector) => {
    const isShown = (element) => element.checkVisibility({ contentVisibilityAuto: true });
    const holds = () => [...document.querySelectorAll(selector)].some(isShown);
    if (holds()) throw new Error(`${selector} shows the effect before the tap`);
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`The tap did not show ${selector}`)), 30_000);
        addEventListener("pointerup", ({ timeStamp }) => {
            const afterPainting = () => setTimeout(() => resolve(performance.now() - timeStamp));
            const look = () => (holds() ? afterPainting() : requestAnimationFrame(look));
            requestAnimationFrame(look);
        }, { once: true, capture: true });
    });
}"""

# The least that a tap can do. Its time shows how much of the others is the machine's and the browser's.
BARE_PAGE = """<meta name="viewport" content="width=device-width"><details><summary>Open</summary><p>Opened</details>"""

# Adds up the shifts that no tap asked for, over all the pages of a tab.
SHIFTS = """new PerformanceObserver((list) => {
    const unasked = list.getEntries().filter((shift) => !shift.hadRecentInput);
    sessionStorage.shifts = unasked.reduce((sum, shift) => sum + shift.value, Number(sessionStorage.shifts ?? 0));
}).observe({ type: "layout-shift", buffered: true })"""

# The time at which a frame with a comment had been painted, and the script had started.
OPENED = """() => new Promise((resolve) => {
    const isReady = () => document.querySelector(".comment") && history.state;
    const look = () => (isReady() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    requestAnimationFrame(look);
})"""


def report(task: str, times: list[float]) -> None:
    print(f"| {task} | {statistics.median(times):.0f} ms | the slowest of {len(times)}: {max(times):.0f} ms |")


def slow_down(page: Page) -> None:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})


def time_tap(page: Page, target: Locator, effect: str) -> float:
    target.scroll_into_view_if_needed()
    # What the last tap set off is over by now, as it would be for a person.
    page.wait_for_timeout(700)
    page.evaluate(STOPWATCH, effect)
    target.tap()
    return float(page.evaluate("elapsed"))


def repeat(task: str, measure: Callable[[int], float]) -> None:
    report(task, [measure(run) for run in range(RUNS)])


def weigh_first_page(browser: Browser, address: str, signed_in: Page) -> None:
    """Counts what a browser with an empty cache receives, headers included, but for pictures."""
    with device(browser, address, is_phone=True) as context:
        context.add_cookies(signed_in.context.cookies())
        page = context.new_page()
        page.goto("/")
        sizes = page.evaluate("""performance.getEntries()
            .filter((entry) => entry.transferSize && !entry.name.includes("/picture/"))
            .map((entry) => entry.transferSize)""")
    print(f"| The first page, with its scripts and styles | {sum(sizes) / 1000:.0f} kB | in {len(sizes)} files |")


def time_bare_page(browser: Browser, address: str) -> None:
    with device(browser, address, is_phone=True) as context:
        page = context.new_page()
        slow_down(page)

        def unfold(_: int) -> float:
            page.set_content(BARE_PAGE)
            return time_tap(page, page.locator("summary"), "p")

        repeat("For comparison, unfold one line on a bare page", unfold)


def time_list(page: Page) -> None:
    rows = page.locator(".row")

    def mark_read(run: int) -> float:
        row = rows.nth(run)
        return time_tap(page, row.get_by_role("button", name=re.compile("^Read:")), f"#{row.get_attribute('id')}.read")

    repeat("Mark a row read", mark_read)
    times: dict[str, list[float]] = {"Open a kept item": [], "Save it": [], "Go on to the next": [], "Go back": []}
    opening, saving, going_on, going_back = times.values()
    for run in range(RUNS):
        opening.append(time_tap(page, rows.nth(RUNS + 2 * run).locator(".title"), "#detail .text"))
        bar = page.locator(".item-bar")
        saved = ".item-bar [action$='/save'] [aria-pressed=true]"
        saving.append(time_tap(page, bar.get_by_role("button", name="Save", exact=True), saved))
        other = f"#detail:not([data-ref='{page.locator('#detail').get_attribute('data-ref')}']) .text"
        going_on.append(time_tap(page, bar.get_by_role("button", name="Next unread item"), other))
        going_back.append(time_tap(page, bar.get_by_role("link", name="Back"), "#list .row.selected .title"))
    for task, taken in times.items():
        report(task, taken)

    def open_lists(_: int) -> float:
        taken = time_tap(page, page.get_by_role("link", name="Lists").first, "#places .outline a")
        page.go_back()
        return taken

    repeat("Open the sidebar", open_lists)


def time_thread(page: Page, comments: int, path: str) -> None:
    def open_thread(_: int) -> float:
        page.goto(path, wait_until="commit")
        return float(page.evaluate(OPENED))

    def go_on(_: int) -> float:
        selected = page.evaluate("document.querySelector('.comment.selected')?.id ?? ''")
        return time_tap(page, page.get_by_role("button", name="Next top-level comment"),
                        f".comment.selected:not([id='{selected}'])")

    repeat(f"Load the page of a thread of {comments:,} comments", open_thread)
    repeat(f"Go to the next top-level comment of {comments:,}", go_on)


def main(address: str, threads: list[str]) -> None:
    with chromium() as browser, device(browser, address, is_phone=True) as context:
        page = context.new_page()
        sign_in(page)
        weigh_first_page(browser, address, page)
        page.goto("/settings")
        expect(page.locator("#offline-state")).to_have_text(re.compile(r"MB\.$"), timeout=120_000)
        # Of the list's orders, only this one begins with the items that are kept.
        page.request.post("/order", form={"order": "new"}, headers={"Origin": address})
        page.add_init_script(SHIFTS)
        time_bare_page(browser, address)
        slow_down(page)
        page.goto("/?timeline")
        time_list(page)
        for comments, _, path in (thread.partition("=") for thread in threads):
            time_thread(page, int(comments), path)
        shifts = float(page.evaluate("sessionStorage.shifts ?? 0"))
        print(f"| Layout shift, summed over all of the above | {shifts:.4f} | |")


if __name__ == "__main__":
    main(sys.argv[1].rstrip("/"), sys.argv[2:])
