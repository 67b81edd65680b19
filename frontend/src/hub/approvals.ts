import { useOperation } from "./hooks";

/** The cards that wait for the person, oldest first. */
export function useApprovals(): Hub.gate.Card[] {
  return useOperation("approvals_list", {}, { topics: ["approvals"] }).data?.cards ?? [];
}
