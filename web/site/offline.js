// The service worker. It keeps one whole build, so that the page works offline after the first visit.

/** @type {any} */
const worker = self;
// Several copies of the site may share a host, and so its caches.
const PREFIX = `exactproj ${worker.registration.scope} `;
const CACHE = `${PREFIX}{{version}}`;
const FILES = "{{files}}".split(" ");

async function install() {
  const cache = await caches.open(CACHE);
  await cache.addAll([new Request("index.html", { cache: "no-cache" }), "licences.txt", ...FILES]);
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

/** The page itself comes from the server if it can, since it names the build. @param {Request} request */
async function respond(request) {
  const cache = await caches.open(CACHE);
  if (request.mode !== "navigate") return (await cache.match(request)) ?? fetch(request);
  try {
    return await fetch(request.url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(4000) });
  } catch (error) {
    const isPage = /\/(index\.html)?$/.test(new URL(request.url).pathname);
    return (await cache.match(isPage ? "index.html" : request)) ?? Promise.reject(error);
  }
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
