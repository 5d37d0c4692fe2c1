import * as z from 'zod/mini';
import { isProtectedUrl } from '../../platform/addresses.ts';
import { agentBillingShape } from './pricing.ts';

const string = z.string('must be text in quotes');
const text = string.check(z.trim());
const matching = (form: RegExp, error: string) => text.check(z.regex(form, error));
const name = text.check(z.toLowerCase(), z.minLength(1, 'must not be empty'));
const variable = matching(/^[A-Za-z_]\w*$/, "must be a variable's name, not its value");
const list = <Item extends z.ZodMiniType>(item: Item) =>
  z.array(item, 'must be a list, like ["a", "b"]');
const argv = list(string).check(z.minLength(1, 'must not be empty'));
const table = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.partial(z.object(shape, 'must be a table'));

function isSafeForKeys(typed: string): boolean {
  const url = URL.parse(typed);
  return Boolean(
    url?.protocol.startsWith('http') && isProtectedUrl(url) && !url.username && !url.password,
  );
}

const url = text.check(
  z.refine(
    isSafeForKeys,
    'must be an https:// address with no user name (http:// works on this computer only)',
  ),
);

const mcpServer = table({
  argv,
  env: z.record(variable, string, 'must be a table of variables'),
  url,
  header: name.check(z.regex(/^[\w-]+$/, "must be a header's name")),
  secret_env: variable,
}).check(z.refine((server) => !server.argv !== !server.url, 'must have either an argv or a url'));

const agent = table({
  preset: name,
  argv,
  provider: name,
  model: matching(/^[!-~]{1,128}$/, "must be a model's id, with no spaces"),
  effort: name.check(z.regex(/^[\w-]+$/, 'must be one word, such as "high"')),
  instructions: text.check(z.maxLength(100_000, 'may be at most 100,000 characters')),
  skills_dir: text,
  mcp_servers: z.record(
    string.check(z.regex(/^[\w-]+$/)),
    mcpServer,
    'must be named with letters, digits, - and _',
  ),
  state_paths: list(
    matching(/^(?![/~]|\.?\/?$)(?!.*\.\.)/, "must be a path inside the job's home"),
  ),
  ...agentBillingShape,
});

const provider = table({
  api: z.pipe(
    name,
    z.enum(['anthropic', 'openai', 'gemini'], 'must be one of anthropic, openai, gemini'),
  ),
  base_url: url.check(z.regex(/^[^?#]*$/, 'must have no query')),
  key_env: variable,
});

export const agentsSchema = z._default(z.record(name, agent, 'must be a table'), {});
export const providersSchema = z._default(z.record(name, provider, 'must be a table'), {});
