// A scripted model. It speaks every wire format, and shows each request in the shape of Chat Completions.
import { LLMock } from '@copilotkit/aimock';

/** @import { ChatCompletionRequest, FixtureResponse } from '@copilotkit/aimock' */

/**
 * Text, a tool call as `[name, arguments]`, an HTTP error status, or any response that aimock takes.
 * @typedef {string | [string, object] | number | FixtureResponse} Reply
 * @typedef {Reply | ((request: ChatCompletionRequest) => Reply | Promise<Reply>)} Step
 * @typedef {keyof typeof BASE_PATHS} Format
 */

const BASE_PATHS = { 'openai-chat': '/v1', 'openai-responses': '/v1', anthropic: '' };

export const FORMATS = /** @type {Format[]} */ (Object.keys(BASE_PATHS));
export const KEY = 'sk-scripted-model-key';
export const SIDE_REPLY = 'Scripted title';

/**
 * Gives the replies of `script` in turn and then repeats the last. A request that offers no tools is a side job,
 * such as a title: it gets `SIDE_REPLY` and is kept apart.
 * @param {Step[]} script
 */
export async function serveModel(script) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  /** @type {ChatCompletionRequest[]} */
  const requests = [];
  /** @type {ChatCompletionRequest[]} */
  const sideRequests = [];
  mock.on({ predicate: () => true }, async (request) => {
    if (!request.tools?.length) {
      sideRequests.push(request);
      return { content: SIDE_REPLY };
    }
    const step = script[Math.min(requests.push(request), script.length) - 1];
    return toResponse(typeof step === 'function' ? await step(request) : step);
  });
  await mock.start();
  return {
    url: mock.url,
    requests,
    sideRequests,
    /** Every HTTP request that arrived, with its path and headers. */
    journal: () => mock.getRequests(),
    /** The tool results in the latest request, oldest first. */
    toolResults: () =>
      (requests.at(-1)?.messages ?? [])
        .filter(({ role }) => role === 'tool')
        .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content))),
    /**
     * The value of the `model` setting that connects to it.
     * @param {Format} format
     */
    settings: (format = 'openai-chat') => ({
      format,
      baseUrl: mock.url + BASE_PATHS[format],
      name: 'scripted',
      key: KEY,
    }),
    close: () => mock.stop(),
  };
}

/**
 * @param {Reply} reply
 * @returns {FixtureResponse}
 */
function toResponse(reply) {
  if (typeof reply === 'string') return { content: reply };
  if (typeof reply === 'number') return { status: reply, error: { message: `Scripted error ${reply}` } };
  if (Array.isArray(reply)) return { toolCalls: [{ name: reply[0], arguments: JSON.stringify(reply[1]) }] };
  return reply;
}
