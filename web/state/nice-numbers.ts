// Rounds to 1, 2 or 5 times a power of ten.

function getNiceNumbers(value: number): number[] {
  return [1, 2, 5, 10].map((mantissa) => Number(`${mantissa}e${Math.floor(Math.log10(value))}`));
}

export const roundUpToNiceNumber = (value: number) =>
  getNiceNumbers(value).find((candidate) => candidate >= value) ?? value;

export const roundDownToNiceNumber = (value: number) =>
  getNiceNumbers(value)
    .reverse()
    .find((candidate) => candidate <= value) ?? value;
