// Holds one conversation through the official TypeScript client, and prints the results.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, token, mode] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

const texts = [];
async function call(name, values = {}) {
  const result = await client.callTool({ name, arguments: values });
  texts.push(result.content[0].text);
  return texts.at(-1);
}

await client.listTools();
await call("search", { query: "dagitim" });
await call("whoami");
const remembered = await call("remember", { text: "Dağıtım salı yapılır", scope: "project" });
await call("search", { query: "dagitim" });
await call("forget", { id: Number(remembered.match(/#(\d+)/)[1]) });
await call("search", { query: "dagitim" });

console.log(JSON.stringify({ revision: client.getNegotiatedProtocolVersion(), texts }));
await client.close();
