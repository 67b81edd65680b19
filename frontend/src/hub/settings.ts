import type { UseQueryResult } from "@tanstack/react-query";

import { useOperation } from "./hooks";

export function useSettings(): UseQueryResult<Hub.settings.Values> {
  return useOperation("settings_get", {}, { topics: ["settings"] });
}
