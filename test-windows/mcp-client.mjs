// Runs on Windows' Node: the official client starts `pagehand mcp` with no shell, and with its few default variables.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [port, url] = process.argv.slice(2);
const client = new Client({ name: 'test', version: '1' });
const args = ['mcp', '--port', port, '--session', 'mcp'];
await client.connect(new StdioClientTransport({ command: 'pagehand', args, stderr: 'inherit' }));
const { content } = await client.callTool({ name: 'new_page', arguments: { url } });
console.log(content[0].text);
await client.close();
