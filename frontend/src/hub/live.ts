import { QueryClient, type Query } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { bridge, runtime, type Connection } from "./bridge";

/** Makes the cache of everything read from the hub, which the hub's events keep fresh. */
export function createLiveCache(): QueryClient {
  // The hub is on this computer, so being offline must not hold calls back.
  const cache = new QueryClient({
    defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  });
  const refresh = createRefresher(cache);
  runtime.EventsOn("events", (events) => {
    const fired = new Set(events.map((event) => event.topic));
    const follows = (query: Query): boolean => topicsOf(query).some((topic) => fired.has(topic));
    cache.getQueryCache().findAll({ predicate: follows }).forEach(refresh);
  });
  runtime.EventsOn("connection", (connection) => {
    if (connection.state === "connected") {
      cache.getQueryCache().getAll().forEach(refresh);
    }
  });
  return cache;
}

function topicsOf(query: Query): string[] {
  return (query.meta?.topics as string[] | undefined) ?? [];
}

// A read that is under way may have missed the change, so one more follows it.
// Restarting it instead would starve the screen for as long as events keep coming.
function createRefresher(cache: QueryClient): (query: Query) => void {
  const behind = new WeakSet<Query>();
  const refresh = (query: Query): void => {
    if (query.state.fetchStatus === "fetching") {
      behind.add(query);
    } else {
      void cache.invalidateQueries({ queryKey: query.queryKey, exact: true });
    }
  };
  cache.getQueryCache().subscribe((change) => {
    const query = change.query as Query;
    if (query.state.fetchStatus === "idle" && behind.delete(query)) {
      setTimeout(() => refresh(query));
    }
  });
  return refresh;
}

/** Follows whether the hub is there. */
export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>();
  useEffect(() => {
    void bridge.Connection().then((first) => setConnection((newer) => newer ?? first));
    return runtime.EventsOn("connection", setConnection);
  }, []);
  return connection ?? { state: "connecting" };
}
