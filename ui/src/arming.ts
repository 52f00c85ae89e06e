import { useEffect, useState } from "preact/hooks";

const ARMING_MS = 800;

/**
 * True a moment after the window has appeared or come forward, so that a click or key meant for what was
 * there before cannot allow anything.
 */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    let timer = 0;
    const restart = (): void => {
      setArmed(false);
      clearTimeout(timer);
      timer = setTimeout(setArmed, ARMING_MS, true);
    };
    restart();
    addEventListener("focus", restart);
    document.addEventListener("visibilitychange", restart);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", restart);
      document.removeEventListener("visibilitychange", restart);
    };
  }, []);
  return armed;
}
