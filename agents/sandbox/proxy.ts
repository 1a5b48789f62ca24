import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { getProxyForUrl } from "proxy-from-env";
import { messageOf } from "../../base/errors.js";
import type { Address } from "./supervise.js";

/** An agent that tries many addresses must not fill the ledger. */
const MOST_REPORTED = 100;
/** Nor may it use up the harness's file descriptors. */
const MOST_SOCKETS = 512;

export function addressOf(url: URL): Address {
  const port = Number(url.port || (url.protocol === "http:" ? 80 : 443));
  return { host: url.hostname.replace(/^\[|\]$/g, ""), port };
}

export function isLoopback({ host }: Address): boolean {
  return host === "localhost" || host === "::1" || /^127(\.\d+){3}$/.test(host);
}

/** Connects directly, or through the user's own proxy if HTTPS_PROXY or its kin name one. */
async function dial(url: URL): Promise<Duplex> {
  const address = addressOf(url);
  const upstream = isLoopback(address) ? "" : getProxyForUrl(url.href);
  if (!upstream) {
    return new Promise((resolve, reject) => {
      const socket = connect({ ...address, noDelay: true, keepAlive: true }, () => resolve(socket));
      socket.on("error", reject);
    });
  }
  // Loaded only here, since few users have a proxy.
  const { Client } = await import("undici");
  const { origin, username, password } = new URL(upstream);
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  const path = `${url.hostname}:${address.port}`;
  const headers = { host: path, ...(username && { "proxy-authorization": `Basic ${login}` }) };
  const { statusCode, socket } = await new Client(origin).connect({ path, headers });
  if (statusCode === 200) return socket;
  socket.on("error", () => {}).destroy();
  throw new Error(`the proxy at ${origin} answered ${statusCode}`);
}

/**
 * The only way out of a sandbox: an HTTP proxy that connects to the listed hosts and ports and to no others.
 * It passes TLS through unopened, and looks up no name that is not on the list.
 */
export class AllowListProxy {
  readonly #allowed: Map<string, URL>;
  readonly #onBlocked?: (address: string) => void;
  readonly #reported = new Set<string>();
  readonly #sockets = new Set<Duplex>();
  readonly #server = createServer({ requestTimeout: 0 })
    .on("connect", (message, client, head) => this.#tunnel(message, client, head))
    .on("request", (message, response) => this.#relay(message, response).catch(() => response.destroy()));

  constructor(endpoints: readonly URL[], onBlocked?: (address: string) => void) {
    this.#allowed = new Map(endpoints.map((url) => [nameOf(url), url]));
    this.#onBlocked = onBlocked;
  }

  /** Takes a connection that speaks to a proxy. */
  serve(client: Socket): void {
    if (this.#admit(client)) this.#server.emit("connection", client);
  }

  /** Takes a connection that was meant for `endpoint` itself. Clients never use a proxy for loopback. */
  forward(client: Socket, endpoint: URL): void {
    if (!this.#admit(client)) return;
    client.allowHalfOpen = true;
    dial(endpoint).then(
      (server) => this.#join(client, server),
      () => client.destroy(),
    );
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  #admit(client: Socket): boolean {
    if (this.#sockets.size >= MOST_SOCKETS) client.destroy();
    return !this.#track(client).destroyed;
  }

  #track<T extends Duplex>(socket: T): T {
    this.#sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket));
  }

  #join(client: Duplex, server: Duplex): void {
    pipeline(client, this.#track(server), () => {});
    pipeline(server, client, () => {});
  }

  /** A connection to what the agent asked for, or the status and the words to answer with. */
  async #open(target: string): Promise<Duplex | { status: number; text: string }> {
    const name = URL.canParse(target) ? nameOf(new URL(target)).slice(0, 300) : "an invalid address";
    const endpoint = this.#allowed.get(name);
    if (endpoint) {
      return dial(endpoint).catch((error) => ({ status: 502, text: `${name}: ${messageOf(error)}\n` }));
    }
    if (!this.#reported.has(name) && this.#reported.size < MOST_REPORTED) {
      this.#reported.add(name);
      this.#onBlocked?.(name);
    }
    return { status: 403, text: `The jbench sandbox does not let this run reach ${name}.\n` };
  }

  async #tunnel(message: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const server = await this.#open(`https://${message.url}`);
    if ("status" in server) {
      client.end(`HTTP/1.1 ${server.status} Refused\r\nConnection: close\r\n\r\n${server.text}`);
      return;
    }
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    server.write(head);
    this.#join(client, server);
  }

  async #relay(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const server = await this.#open(message.url ?? "");
    if ("status" in server) {
      response.writeHead(server.status).end(server.text);
      return;
    }
    const { host, pathname, search } = new URL(message.url ?? "");
    const outgoing = request({
      createConnection: () => this.#track(server),
      method: message.method,
      path: pathname + search,
      headers: { ...message.headers, host, connection: "close" },
    });
    outgoing.on("error", () => response.destroy());
    outgoing.on("response", (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
    });
    pipeline(message, outgoing, () => {});
  }
}

function nameOf(url: URL): string {
  return `${url.hostname}:${addressOf(url).port}`;
}
