import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/server';
import { listed, toolsFor } from '../../src/mcp/tools.ts';

/** What the MCP transport needs to open a connection before the SDK and the tools have loaded. A line a tool. */
export function mcpListing(): string {
  const tools = (slim: boolean): string =>
    [...toolsFor(slim)].map((tool) => JSON.stringify(listed(tool))).join(',\n    ');
  return `{
  "comment": "Generated from src/mcp/tools.ts by npm run generate.",
  "protocolVersions": ${JSON.stringify(SUPPORTED_PROTOCOL_VERSIONS)},
  "tools": [\n    ${tools(false)}\n  ],
  "slimTools": [\n    ${tools(true)}\n  ]
}
`;
}
