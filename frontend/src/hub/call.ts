import { bridge, type Problem } from "./bridge";

export type Operation = keyof Hub.Operations;
export type Input<Name extends Operation> = Hub.Operations[Name]["input"];
export type Output<Name extends Operation> = Hub.Operations[Name]["output"];

/** A call that the hub refused or could not finish. */
export class HubError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.cause);
  }
}

/** Runs an operation of the catalogue as the person, and throws a HubError when it fails. */
export async function call<Name extends Operation>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const reply = await bridge.Call(name, input);
  if (reply.problem) {
    throw new HubError(reply.problem);
  }
  return reply.result as Output<Name>;
}

/** Describes anything that was thrown as a problem. */
export function problemOf(error: unknown): Problem {
  if (error instanceof HubError) {
    return error.problem;
  }
  return { code: "failed", cause: error instanceof Error ? error.message : String(error) };
}
