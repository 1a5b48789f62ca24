import { expect, it } from "vitest";
import { Setbacks } from "./setbacks.js";

/** When the run is given up, if a call fails every five seconds. */
function givenUpAt(cause, setbacks) {
  for (let seconds = 0; ; seconds += 5) {
    setbacks.add({ cause, detail: "" }, seconds);
    if (setbacks.isHopeless) return seconds;
  }
}

it.each([
  ["outage", true, 600],
  ["outage", false, 60],
  ["dead-stream", true, 15],
  ["refused", true, 10],
  ["too-large", true, 0],
])("bears %s, from a server that has answered: %s, for %d s", (cause, hasAnswered, seconds) => {
  expect(givenUpAt(cause, new Setbacks(hasAnswered))).toBe(seconds);
});

it("never gives up on a provider that fails every other call", () => {
  const setbacks = new Setbacks(false);
  for (let hour = 0; hour < 100; hour++) {
    setbacks.add({ cause: "refused", detail: "" }, hour * 3600);
    expect(setbacks.endsTurn).toBe(false);
    setbacks.answered();
  }
});
