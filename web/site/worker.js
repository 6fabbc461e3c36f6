// The engine, on Pyodide. It has a thread of its own, so that the page can stop it.

const PACKAGES = "/lib/python3.14/site-packages";

/** @param {string} name */
async function download(name) {
  const response = await fetch(`${name}.bin`);
  if (!response.ok || !response.body) throw new Error(`${name} could not be fetched: reload the page`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).bytes();
}

/**
 * A bundle is a line with each name and size, and then the contents.
 * @param {import("pyodide").PyodideAPI} python
 * @param {Uint8Array} bundle
 */
function unpack(python, bundle) {
  let start = bundle.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, start)))) {
    const path = `${PACKAGES}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bundle.subarray(start, start + size));
    start += size;
  }
  python.runPython("import importlib; importlib.invalidate_caches()");
}

/** @param {string} name */
const load = (name) => import(new URL(name, import.meta.url).href);

async function start() {
  const core = download("core");
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map(load),
  );
  /** @type {import("pyodide").PyodideAPI} */
  const python = await loadPyodide({ indexURL: new URL(".", import.meta.url).href, createPyodideModule });
  unpack(python, await core);
  return { python, respond: python.pyimport("exactproj.browser.serving").respond };
}

const started = start();

/** @param {MessageEvent} event */
async function serve({ data: { id, request } }) {
  try {
    const { python, respond } = await started;
    for (;;) {
      postMessage({ id, status: "working" });
      const reply = JSON.parse(respond(JSON.stringify(request)));
      if (!reply.needs) return postMessage({ id, reply });
      postMessage({ id, status: reply.needs });
      unpack(python, await download(reply.needs));
    }
  } catch (error) {
    const cause = String(error).trim().split("\n").at(-1);
    postMessage({ id, reply: { error: `the engine stopped, and will start again (${cause})` }, isBroken: true });
  }
}

let queue = Promise.resolve();
self.onmessage = (event) => {
  queue = queue.then(() => serve(event));
};
