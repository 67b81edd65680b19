import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";

import { useToast } from "../../components";
import { call } from "../../hub/call";
import { useOperation } from "../../hub/hooks";

export type Client = Hub.clients.Status;
export type Result = Hub.clients.Result;
export type Change = "clients_add" | "clients_remove" | "clients_undo";

/** How many seconds the person has to quit a client that would overwrite a change. */
const quitPatience = 600;

export function useClients(): UseQueryResult<Hub.clients.Overview> {
  return useOperation("clients_list", {}, { topics: ["clients", "connections"] });
}

/** What became of a client, and what was asked, so that it can be asked again with an answer. */
export interface Outcome {
  result: Result;
  input: Hub.clients.AddInput;
}

export interface Changes {
  run: (change: Change, input: Hub.clients.AddInput) => void;
  /** Takes a client's id, or none for a change to all. */
  isBusy: (id?: string) => boolean;
  /** The last outcome for each client, by id. */
  outcomes: Partial<Record<string, Outcome>>;
  dismiss: (id: string) => void;
}

/** Changes clients' files, and waits for any client that must be quit first. */
export function useChanges(onResult?: (result: Result) => void): Changes {
  const toast = useToast();
  const [outcomes, setOutcomes] = useState<Changes["outcomes"]>({});
  const [busy, setBusy] = useState<(string | undefined)[]>([]);
  const dismiss = (id: string): void => setOutcomes((all) => ({ ...all, [id]: undefined }));

  const perform = async (change: Change, input: Hub.clients.AddInput): Promise<void> => {
    const { results } = await call(change, input);
    for (const result of results ?? []) {
      if (result.problem?.code === "client_running" && !input.waitSeconds) {
        dismiss(result.id);
        run(change, { ...input, id: result.id, waitSeconds: quitPatience });
      } else {
        setOutcomes((all) => ({ ...all, [result.id]: { result, input } }));
        onResult?.(result);
      }
    }
  };
  const run = (change: Change, input: Hub.clients.AddInput): void => {
    setBusy((ids) => [...ids, input.id]);
    void perform(change, input)
      .catch(toast.failed)
      .finally(() => setBusy((ids) => ids.filter((_, index) => index !== ids.indexOf(input.id))));
  };
  return { run, isBusy: (id) => busy.includes(id), outcomes, dismiss };
}

/** The one click that suits a state, if there is one. */
export function usualAction(state: string): { label: string; change: Change } | undefined {
  switch (state) {
    case "registered":
      return { label: "Remove", change: "clients_remove" };
    case "needs_repair":
      return { label: "Repair", change: "clients_add" };
    case "unreadable":
      return undefined;
    default:
      return { label: "Register", change: "clients_add" };
  }
}
