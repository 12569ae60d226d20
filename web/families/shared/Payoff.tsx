import { formatNumber } from "../../ui/format.ts";

interface Props {
  reward: number;
  /** The regret so far. */
  primaryTotal: number;
  /** Formats a non-integer reward. */
  format(value: number): string;
}

/** The last sentence of a round's description: the reward and the cumulative regret. */
export function Payoff({ reward, primaryTotal, format }: Props) {
  return (
    <>
      The reward is <b>{Number.isInteger(reward) ? reward : format(reward)}</b>, and regret so far
      is <b>{formatNumber(primaryTotal)}</b>.
    </>
  );
}
