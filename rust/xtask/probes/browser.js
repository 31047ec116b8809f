// Serves the web export in the first argument and plays it in the Chromium that the second names. Each further
// argument is one visit, with the game's own arguments. Prints what the game prints.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { text } = require("node:stream/consumers");
const [folder, chromium, ...visits] = process.argv.slice(2);

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const FLAGS = [
  "--headless",
  "--enable-unsafe-swiftshader",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  `--user-data-dir=${path.join(folder, "profile")}`,
  // As root it starts no other way.
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

// Runs in the page. Its requests wait, so that lines keep their order.
function tell(line) {
  const request = new XMLHttpRequest();
  request.open("POST", "/", false);
  request.send(line);
}

function page(gameArguments) {
  const config = `"args": ${JSON.stringify(gameArguments.split(" "))}, onExit: () => location.reload()`;
  const hooks = `${tell} console.log = console.warn = console.error = onerror = tell;
    onunhandledrejection = (event) => tell(event.reason);`;
  return fs
    .readFileSync(path.join(folder, "index.html"), "utf8")
    .replace("<head>", `<head><script>${hooks}</script>`)
    .replace('"args":[]', config);
}

const server = http.createServer(async (request, response) => {
  const file = path.join(folder, path.basename(request.url));
  if (request.method === "POST") {
    console.log(await text(request));
    response.end();
  } else if (request.url === "/") {
    response.writeHead(200, { "Content-Type": TYPES[".html"] });
    visits.length ? response.end(page(visits.shift())) : server.emit("visited");
  } else if (fs.existsSync(file)) {
    response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    fs.createReadStream(file).pipe(response);
  } else {
    response.writeHead(404).end();
  }
});

server.listen(0, "127.0.0.1", async () => {
  const browser = spawn(chromium, [...FLAGS, `http://127.0.0.1:${server.address().port}/`], { stdio: "ignore" });
  server.on("visited", () => browser.kill());
  await once(browser, "exit");
  process.exit(visits.length ? 1 : 0);
});
