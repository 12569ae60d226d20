// Patterns for common headings and arm names, in the form that normaliseHeading() returns.

/**
 * Matches a heading that ends in one of `words`, optionally followed by a suffix such as "count".
 */
const createSuffixPattern = (words: string) =>
  new RegExp(`(^| )(${words})( (id|key|name|label|count|cnt|total|sum))?$`);
const createWordPattern = (words: string) => new RegExp(`(^| )(${words})( |$)`);
const createExactPattern = (words: string) => new RegExp(`^(${words})$`);

const adverseEvents =
  "bounce[sd]?|churn(s|ed)?|unsubscribe[sd]?|errors?|complaints?|refund(s|ed)?|cancell?(s|ed|ations?)?|crash(es|ed)?|deaths?|died|dead|abandon(s|ed|ment)?";

export const headingPatterns = {
  /** A metric that is probably better when it is lower. */
  adverse: createWordPattern(
    `${adverseEvents}|fail(ures?|ed)|load|wait(ing)?|delay|latency|costs?|cp[acm]`,
  ),
  /** True for the rows of the control. */
  controlFlag: createExactPattern("is (control|baseline|original)( group)?"),
  /** These take precedence over `arm`. */
  variant: new RegExp(
    `${createSuffixPattern("arms?|variants?|variations?|treat(ments?|ed)?|variante|(test|experiment|exp|ab|a b) (group|cell|bucket)").source}|^(variant|treatment) (assign|receiv|shown)`,
  ),
  arm: createSuffixPattern(
    "action|version|group|grp|cohort|choice|condition|bucket|branch|recipe|experience|assignment|creative|headline|promotion|option|gruppe|groupe|grupo|^name|^row labels",
  ),
  reward: createExactPattern(
    "rewards?|outcome|payoff|click(s|ed)?|conver(t|ted|sions?)|success|purchased?|bought|revenue|profit|r",
  ),
  loss: /(^| )(loss(es)?|costs?|errors?|regret|latency)(\d| |$)/,
  gain: /(^| )(rewards?|gains?|payoffs?)(\d| |$)/,
  label: createExactPattern("label|class|target"),
  kind: createExactPattern("kind|type|species"),
  from: /^(from|source|tail|origin)( node)?$/,
  to: /^(to|target|head|destination)( node)?$/,
  weight: /^(weight|mean|(mean )?(loss|cost))$/,
  state: createExactPattern("state|from|s"),
  action: createExactPattern("action|a"),
  next: createExactPattern("next( ?state)?|to|s'"),
  probability: createExactPattern("chance|prob(ability)?|p"),
  identifier: createExactPattern(
    "no|id|row|index|unnamed 0|.* id|(user|visitor|customer|session|patient|participant|client)(id)?|uid|uuid|email",
  ),
  time: createExactPattern(
    "t|round|step|time|dt|ds|(.* )?(date|timestamp|datetime|datum)|day|(test |calendar |iso )?week|month|year|hour|weekday|day of week|period|episode|trial|iteration",
  ),
  note: createExactPattern("notes?|comments?|remarks?|description"),
  /** A column whose distinct values identify different metrics or experiments. */
  partition: createSuffixPattern(
    "metric|measure|step|stage|phase|kpi|goal|event|variable|statistic|experiment|test|study",
  ),
  segment: createSuffixPattern(
    "segment|device|platform|browser|country|region|market|channel|dimension",
  ),
  cumulative: createWordPattern("cumulative|cumulated|cumul|cum|cumsum|running|to date|so far"),
  rate: createWordPattern("rate|ctr|cvr|cr|\\w*quote|taux|tasa"),
  propensity: createWordPattern(
    "propensity|propensities|pscore|(action|arm|logging|assignment|selection|treatment) prob(ability)?",
  ),
};

/**
 * Patterns for the quantity in a numeric column of an experiment's results. The first match
 * applies.
 */
const quantityPatterns = {
  error: createWordPattern("se|sem|stderr|std err(or)?|standard error"),
  variance: createWordPattern("var[ps]?|variance"),
  deviation: createWordPattern("sd|std|stdev[ps]?|stddev|std dev|deviation|sigma"),
  // Computed from the other columns, or about the design.
  derived: createWordPattern(
    "(up)?lift|improvement|change|diff(erence)?|delta|p val(ue)?|pvalue|significan(ce|t)|confidence|(chance|prob(ability)?) (to|of)|interval|ci|lower|upper|min|max|median|rank|share|allocation|split|z score|winner|^is (control|baseline|original)|^\\d\\d(?=$)",
  ),
  mean: new RegExp(
    `${createWordPattern("means?|avg|average|per|ratio|proportion|rpv|aov|arpu|cpc|cpa|cpm").source}|${headingPatterns.rate.source}|^(p|probability)$`,
  ),
  amount: createWordPattern("revenue|spend|spent|costs?|price|profit|value|amount|umsatz"),
  failures:
    /^(no|false|0|((did|does) )?not .*|non .*|didn't .*|unconverted)$|(^| )(failures?|failed|losses|misses)( (count|total))?$/,
  successes: new RegExp(
    `${createWordPattern("success(es)?|clicks|clicked|conversions|converted|converters|purchases|purchasers|buyers|orders|sales|transactions|sign ?ups|opens|opened|responses|responders|wins|cured|käufe|klicks|clics|conversiones").source}|${createSuffixPattern(adverseEvents).source}|^(yes|true|1|click|conversion)$`,
  ),
  trials: createSuffixPattern(
    "trials|impressions|visitors|visits|(page)?views|users|sessions|requests|reach|exposures|exposed|recipients|sent|sends|delivered|patients|participants|subjects|observations|attempts|pulls|plays|samples|sample size|besucher|nutzer|visiteurs|visitantes|usuarios|^(n|all|total|count|size|freq|frequency)|^count of (user )?id",
  ),
};

export type Quantity = keyof typeof quantityPatterns;

export function classifyHeading(words: string): Quantity | undefined {
  return (Object.keys(quantityPatterns) as Quantity[]).find((name) =>
    quantityPatterns[name].test(words),
  );
}

/** Patterns for the name of a control, from the most to the least certain. */
export const controlNamePatterns = [
  /(?<!\b(no|non|not) )\b(control|controle|kontrolle|kontrollgruppe|ctrl)(\b|\d)/,
  createWordPattern("original|baseline|placebo|holdout"),
  createWordPattern("old|current|default|existing|champion"),
  createExactPattern("((variant|variation|version|group|arm) )?(a|0)|false|off"),
  createExactPattern("((variant|variation|version|group|arm) )?1"),
];

/** Labels that always denote a total. */
export const totalLabelPattern = createExactPattern(
  "(grand |sub ?|overall )?totals?( g[eé]n[eé]ral)?|sum|summe|итого|общий итог|合计|合計|総計|gesamt(ergebnis|summe)?|all (variants|variations|versions|groups|arms|users|visitors)",
);
/** Labels that denote a total, an average or a comparison, unless they are a variant's name. */
export const possibleTotalLabelPattern = createExactPattern(
  "all|overall|combined|both|any|average|avg|mean|difference|delta|(up)?lift|improvement",
);
