// Scripts that work the window from inside the page, with none of the test runner's delays or searches.

/** Some runs are looked at, and some follow a cancel at once. */
export async function startAndCancel(steps) {
  const waiting = new Map();
  const stop = window.weft.listen(([{ i, r }]) => waiting.get(i)?.(r));
  const ask = async (m, input) => {
    const i = crypto.randomUUID();
    const { value, failure } = await new Promise((resolve) => {
      waiting.set(i, resolve);
      window.weft.post({ t: 'q', i, m, a: [input] });
    });
    if (failure) throw new Error(failure.message);
    return value;
  };
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const tree = document.querySelector('[role=tree]');
  for (const { request, keys, underWay, cancelAfter, atOnce } of steps) {
    const [id] = await ask('runs.start', [request]);
    while (keys.length > 0 && tree.getAttribute('aria-activedescendant') !== `row-${id}`) {
      await pause(10);
      for (const key of keys) tree.dispatchEvent(new KeyboardEvent('keydown', { key }));
      await pause(0);
    }
    for (let live; underWay && (live = await ask('runs.live')) && !(live.runId === id && live.progress);)
      await pause(5);
    await pause(cancelAfter);
    await ask('runs.cancel', { ids: [id] });
    while (!atOnce && (await ask('runs.live'))) await pause(5);
  }
  while (await ask('runs.live')) await pause(5);
  stop();
}

/** Opens each row's first tab, each other kind of tab once, every form, and the sidebar's pages. */
export async function openEveryScreen(names) {
  async function open(element) {
    element.click();
    do await new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve, { timeout: 500 }), 60));
    while (
      document.querySelector('main [aria-busy=true]') ||
      /Building the matrix/.test(document.body.textContent)
    );
  }
  const seen = new Set();
  async function openOtherTabs() {
    const [first, ...others] = document.querySelectorAll('[role=tab]');
    for (const tab of others.filter(({ textContent }) => !seen.has(textContent))) {
      seen.add(tab.textContent);
      await open(tab);
    }
    // The next row would otherwise open on the same tab.
    if (first.ariaSelected !== 'true') await open(first);
  }
  for (const name of names) {
    await open(document.querySelector(`[role=treeitem] [title="${name}"]`));
    await openOtherTabs();
    const newRun = [...document.querySelectorAll('main button')].find(
      ({ innerText }) => innerText === 'New run',
    );
    if (!newRun) continue;
    await open(newRun);
    await openOtherTabs();
  }
  for (const link of document.querySelectorAll('nav footer button')) await open(link);
  return [...seen].map((title) => title.trim());
}
