// Escapes user text for LaTeX.

const lowercaseGreekNames =
  "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau upsilon varphi chi psi omega";
const uppercaseGreekNames =
  "Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega";
const symbolNames =
  "≤ leq ≥ geq ≠ neq ≈ approx ∞ infty √ surd → rightarrow ← leftarrow ϵ epsilon ϕ phi ℓ ell";

const texByCharacter = new Map<string, string>([
  ...lowercaseGreekNames
    .split(" ")
    .map(
      (name, index) =>
        [String.fromCharCode(0x3b1 + index), name === "-" ? "$o$" : `$\\${name}$`] as const,
    ),
  ...[...`${uppercaseGreekNames} ${symbolNames}`.matchAll(/(\S) (\w+)/g)].map(
    ([, character = "", name]) => [character, `$\\${name}$`] as const,
  ),
  ...[..."#$%&_{}"].map((character) => [character, `\\${character}`] as const),
  ...[..."<>|"].map((character) => [character, `$${character}$`] as const),
  ...[..."₀₁₂₃₄₅₆₇₈₉"].map((character, digit) => [character, `$_${digit}$`] as const),
  ["\\", "\\textbackslash{}"],
  ["^", "\\textasciicircum{}"],
  ["~", "\\textasciitilde{}"],
  ['"', "''"],
  ["−", "$-$"],
]);

export function escapeTex(text: string): string {
  return [...text.normalize().replace(/[\p{Cc}\u2028\u2029]/gu, " ")]
    .map((character) =>
      texByCharacter.has(character) ? `{${texByCharacter.get(character)}}` : character,
    )
    .join("");
}
