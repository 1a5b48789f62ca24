// The compiler's process. It serves its parent and, if it is given a socket's path, stays warm for later callers.
// Its main thread only listens, so it can end at any time, even in the middle of a compile.
import { renameSync, rmSync, statSync } from "node:fs";
import { createServer, Socket } from "node:net";
import { serveJobs } from "./channel.js";
import { CompileThread } from "./compile-thread.js";

const IDLE_MS = 15 * 60_000;
const CHECK_MS = 1000;

const path: string | undefined = process.argv[2];
const thread = new CompileThread();
let callers = 0;
let idleSince = 0;
let socketInode: number | undefined;

function serve(caller: Socket): void {
  const gone = new AbortController();
  callers++;
  serveJobs(caller, (job) => thread.run(job, gone.signal));
  caller.on("close", () => {
    gone.abort();
    callers--;
    idleSince = Date.now();
    endIfUnwanted();
  });
}

/** Removing the socket, or starting another compiler in its place, ends this one. */
function endIfUnwanted(): void {
  if (callers > 0) return;
  const reachable =
    path && socketInode !== undefined && statSync(path, { throwIfNoEntry: false })?.ino === socketInode;
  if (reachable && Date.now() - idleSince < IDLE_MS) return;
  if (reachable) rmSync(path, { force: true });
  // process.exit would wait for a compile that cannot be interrupted.
  process.kill(process.pid, "SIGKILL");
}

function listen(path: string): void {
  const draft = `${path}.${process.pid}`;
  const server = createServer((caller) => {
    serve(caller);
    caller.write("\n");
  });
  // Where listening is forbidden, as in some sandboxes, the parent is served all the same.
  server.on("error", () => {});
  server.listen(draft, () => {
    try {
      socketInode = statSync(draft).ino;
      renameSync(draft, path);
    } catch {
      server.close();
    }
  });
  setInterval(endIfUnwanted, CHECK_MS);
}

serve(new Socket({ fd: 3 }));
if (path) listen(path);
