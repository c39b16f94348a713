/** A package index with nothing in it, and an HTTP proxy that leads nowhere else. */
import { once } from "node:events";
import { type Server, createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";

/** Loopback too, but the editor never uses a proxy for 127.0.0.1. */
const INDEX_HOST = "127.0.0.2";

async function listen(server: Server, host: string): Promise<number> {
  await once(server.listen(0, host), "listening");
  return (server.address() as AddressInfo).port;
}

export async function emptyIndexBehindProxy() {
  const index = createServer((_, response) => response.writeHead(404).end());
  const port = await listen(index, INDEX_HOST);
  const tunnelled: string[] = [];
  const proxy = createServer((_, response) => response.writeHead(403).end());
  proxy.on("connect", ({ url = "" }, socket) => {
    if (url !== `${INDEX_HOST}:${port}`) return socket.destroy();
    tunnelled.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return pipeline(socket, connect(port, INDEX_HOST), socket, () => undefined);
  });
  return {
    index: `http://${INDEX_HOST}:${port}/simple`,
    proxy: `http://127.0.0.1:${await listen(proxy, "127.0.0.1")}`,
    tunnelled,
    close() {
      for (const server of [index, proxy]) server.close().closeAllConnections();
    },
  };
}
