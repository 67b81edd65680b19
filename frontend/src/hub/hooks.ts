import { useMutation, useQuery, type UseMutationResult, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";

import { useToast } from "../components/Toast";
import { runtime } from "./bridge";
import { call, type Input, type Operation, type Output } from "./call";

interface ReadOptions {
  /** The hub's topics that mean "read this again". */
  topics: string[];
  enabled?: boolean;
  /** Keeps showing the last result while one for a new input loads, as a search box wants. */
  keepPrevious?: boolean;
  /** For what the hub announces no change of. It rests while the window is hidden. */
  everyMs?: number;
}

/** Reads from the hub, and again whenever one of the topics fires or the hub comes back. */
export function useOperation<Name extends Operation>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions,
): UseQueryResult<Output<Name>> {
  return useQuery({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    meta: { topics: options.topics },
    enabled: options.enabled,
    refetchInterval: options.everyMs,
    placeholderData: (previous) => (options.keepPrevious ? previous : undefined),
  });
}

interface ActionOptions<Name extends Operation> {
  /** The toast shown on success. */
  done?: string | ((output: Output<Name>, input: Input<Name>) => string);
  /** Set when the screen shows the error itself. Otherwise a failure is a toast. */
  ownError?: boolean;
}

/** Runs an operation on a click: `action.mutate(input)`. It is never retried. */
export function useAction<Name extends Operation>(
  name: Name,
  { done, ownError }: ActionOptions<Name> = {},
): UseMutationResult<Output<Name>, Error, Input<Name>> {
  const toast = useToast();
  return useMutation<Output<Name>, Error, Input<Name>>({
    mutationFn: (input) => call(name, input),
    onSuccess: (output, input) => {
      if (done) {
        toast.done(typeof done === "string" ? done : done(output, input));
      }
    },
    onError: ownError ? undefined : toast.failed,
  });
}

/** Hands over the data of each event of a topic. */
export function useHubEvent(topic: string, listener: (data: unknown) => void): void {
  const hear = useEffectEvent(listener);
  useEffect(
    () =>
      runtime.EventsOn("events", (events) => {
        for (const event of events.filter((each) => each.topic === topic)) {
          hear(event.data);
        }
      }),
    [topic],
  );
}
