export function placesInWords({ closed, targets, blocked }: Hub.place.Set): string {
  const named = (targets ?? []).map((target) => target.placeFile ?? `Place ${target.placeId ?? ""}`);
  if (closed) {
    return [...new Set(named)].join(", ") || "None: no place can be reached from this project.";
  }
  const except = blocked?.length ? ` but ${blocked.join(", ")}` : "";
  return `Any place${except}. Add placeIds to .sidecar/project.jsonc to guard yours for every client.`;
}
