import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { manifest, packageFile } from "../../base/package.js";
import { jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { hasBubblewrap } from "../../testing/isolated.js";
import { newPlace, oneTurn } from "../../testing/one-turn.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { findProgram } from "../programs.js";

afterEach(() => vi.unstubAllEnvs());

const inSandbox = (turn) => oneTurn({ sandbox: "bubblewrap", ...turn });

function plant(path, text = "hidden") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

async function localServer() {
  const server = createServer((_request, response) => response.end("reached")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** Prints what a server answers, asked directly, through the proxy, and through a tunnel of the proxy's. */
const CLIENT = `
  const http = require("node:http"), { text } = require("node:stream/consumers");
  const ask = (url, options) => new Promise((resolve) => http.request(url, options)
    .on("response", (answer) => resolve(answer.statusCode === 200 ? text(answer) : answer.statusCode))
    .on("connect", (answer, socket) =>
      resolve(answer.statusCode === 200 ? ask("http://" + options.path, { createConnection: () => socket }) : answer.statusCode))
    .on("error", (error) => resolve(error.code)).end());
  (async () => {
    const proxy = process.env.HTTP_PROXY;
    for (const address of process.argv.slice(2)) {
      const ways = [ask("http://" + address, {})];
      if (proxy) ways.push(ask(proxy, { path: "http://" + address }), ask(proxy, { method: "CONNECT", path: address }));
      console.log((await Promise.all(ways)).join(" "));
    }
    process.exit();
  })();`;

describe.runIf(hasBubblewrap())("bubblewrap", () => {
  it("shows no ledger, other run, home or cache, even inside a mounted folder or when they are named", async () => {
    const root = temporaryFolder();
    vi.stubEnv("HOME", join(root, "user"));
    vi.stubEnv("JBENCH_CACHE", join(root, "cache"));
    const place = { ...newPlace(join(root, "runs/this")), hidden: [join(root, "runs")] };
    const files = ["runs/this/events.jsonl", "runs/other/events.jsonl", "user/.netrc", "cache/proof"];
    const paths = [...files.map((name) => plant(join(root, name))), plant(join(root, "script"), "shown")];
    for (const mounts of [[], [root]]) {
      expect((await inSandbox({ place, mounts, command: `cat ${paths.join(" ")}` })).stdout).toBe("shown");
    }
  });

  it("shows only the published parts of a checkout", async () => {
    const { stdout } = await inSandbox({ command: `ls '${packageFile()}'` });
    expect(stdout.split("\n")).toEqual(expect.arrayContaining(["dist", "tasks"]));
    expect(stdout).not.toMatch(/^(testing|assets|runs)$/m);
  });

  it("lets nothing be written but the workspace and the home", async () => {
    const [place, mounted] = [newPlace(), temporaryFolder()];
    const targets = [".", "~", "..", mounted, packageFile("dist")];
    await inSandbox({
      place,
      mounts: [mounted],
      command: `touch ${targets.map((each) => `${each}/written`).join(" ")}`,
    });
    const folders = [place.workspace, place.home, dirname(place.home), mounted, packageFile("dist")];
    expect(folders.map((folder) => existsSync(join(folder, "written")))).toEqual([
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  it("does not write through links that an earlier turn left in the home", async () => {
    const [place, outside] = [newPlace(), temporaryFolder()];
    const ledger = plant(join(outside, "events.jsonl"));
    await inSandbox({
      place,
      command: `rm -r ~/.jbench; ln -s ${outside} ~/.jbench; ln -sf ${ledger} ~/.profile`,
    });
    expect((await inSandbox({ place, command: "jbench --version" })).ending.kind).toBe("finished");
    expect([readdirSync(outside), readFileSync(ledger, "utf8")]).toEqual([["events.jsonl"], "hidden"]);
  });

  it("reaches the allowed address alone, unless the network is open", async () => {
    const [allowed, other] = [await localServer(), await localServer()];
    const command = `node ${plant(join(temporaryFolder(), "client.cjs"), CLIENT)} ${allowed} ${other}`;
    const { stdout, events } = await inSandbox({ command, baseUrl: `http://${allowed}/v1` });
    expect(stdout).toBe("reached reached reached\nECONNREFUSED 403 403\n");
    expect(events.filter(({ type }) => type !== "said")).toEqual([{ type: "blocked", address: other }]);

    for (const name of ["HTTP_PROXY", "http_proxy"]) vi.stubEnv(name, "");
    expect((await inSandbox({ command, network: "open" })).stdout).toBe("reached\nreached\n");
  });

  it.runIf(hasSystemProgram("clang", Boolean(findProgram("clang-19"))))("compiles C", async () => {
    const { stdout } = await inSandbox({
      command: "jbench init color-hex c --lang c >&2 && jbench grade c --quick --json",
    });
    expect(JSON.parse(stdout).verdict).toBe("screened");
  });

  it("has jbench on PATH when it is an installed package and the run is reached through a link", async () => {
    // As pnpm lays it out: the dependencies are links beside the package.
    const modules = join(temporaryFolder(), "node_modules");
    const root = join(modules, "jbench");
    for (const name of ["package.json", "dist", "tasks/color-hex"])
      cpSync(packageFile(name), join(root, name), { recursive: true });
    for (const name of Object.keys(manifest.dependencies)) {
      mkdirSync(dirname(join(modules, name)), { recursive: true });
      symlinkSync(packageFile("node_modules", name), join(modules, name));
    }
    const link = join(temporaryFolder(), "link");
    symlinkSync(temporaryFolder(), link);
    const flags = [
      "--sandbox",
      "bubblewrap",
      "--lang",
      "wat",
      "--mount",
      packageFile("node_modules"),
      "--out",
      join(link, "run"),
    ];
    const run = await jbenchJson(
      ["run", "color-hex", "--agent", "command", "--command", "jbench grade", ...flags],
      { root },
    );
    expect(run).toMatchObject({ status: 0, valid: true });
    expect(readFileSync(join(link, "run/transcript.log"), "utf8")).toMatch(/screened/i);
  });
});
