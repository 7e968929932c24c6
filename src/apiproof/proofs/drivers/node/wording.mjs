// What a claim's words allow. A check that shows little, such as `!== undefined`, decides only a claim of as little.

// The least that must change for a check to fail.
export const Reach = Object.freeze({
  VALUE: 'another value',
  TYPE: 'another type',
  ONE_VALUE: 'the one value that it rules out',
  PRESENCE: 'nothing, or an empty value',
  AGREEMENT: 'two runs of the same code differ',
  NOTHING: 'it cannot fail',
})

const NEGATION = String.raw`not|no|never|without|nor|\w+n't|cannot|instead of|rather than`
const SAYS_MORE = words(String.raw`returns?|gives?|yields?|produces?|as an?|(of|to|is|code|status) [\d'"]\w*`)
const NO_ERROR = words(String.raw`(${NEGATION}) (\w+ ){0,3}?(throw\w*|crash\w*|errors?|exceptions?)`)
const ACCEPTANCE = words(String.raw`accept\w*|allow\w*|tolerat\w+|succeeds?|can be|is valid`)
const PRESENCE = words(
  String.raw`exists?|has|have|exposes?|export\w*|provides?|define\w*|available|present|finds?|matches|is (set|called)` +
    String.raw`|ships|remains|still|warns|emits|logs|reports|includes?|carr(y|ies)|keeps|import\w*` +
    '|sets|adds|sends|fails?|rejects',
)
const SOMETHING = words(
  String.raw`(${NEGATION}|non)[ -]?(\w+ )?(null|undefined|empty|zero|negative)|truthy|positive|at least`,
)
const DIFFERENCE = words(String.raw`${NEGATION}|non-?\w+|differ\w*|other than|chang\w+|unequal`)
const AGREEMENT = words(
  String.raw`same|equal\w*|identical|determin\w+|stable|cach\w+|memoi\w+|twice|repeat\w*|idempotent|consistent\w*` +
    String.raw`|reproduc\w+|seed\w*|singleton|reuse\w*`,
)
const NAMES_A_VALUE = /[\d'"]/
const ERROR_CLASS = /(?<=\b(?:throws?|raises?|rejects?|with) (?:an? )?(?:\w+\.)?)[A-Z]\w*(Error|Exception)\b/g
const CHOICE = words('or|one of')
const TYPE_WORDS = {
  bigint: words('bigints?'),
  boolean: words('booleans?'),
  function: words('functions?|methods?|callable|class|constructor|promise|thenable'),
  number: words('numbers?|numeric|integers?'),
  object: words('objects?'),
  string: words('strings?|text|sync\\w*'),
  symbol: words('symbols?'),
}

function words(pattern) {
  return new RegExp(String.raw`\b(${pattern})\b`, 'i')
}

// `types` are those that the check saw or names, and `members` the names that it reads.
export function isEnoughFor(claim, reach, types, members) {
  if (reach === Reach.VALUE) return true
  if (reach === Reach.AGREEMENT) return AGREEMENT.test(claim)
  if (reach === Reach.ONE_VALUE) return DIFFERENCE.test(claim)
  if (reach === Reach.TYPE && types.some((type) => TYPE_WORDS[type]?.test(claim))) return true
  const namesMember = members.some((member) => words(`an? ${member}`).test(claim)) && !NAMES_A_VALUE.test(claim)
  const saysLittle = [PRESENCE, NO_ERROR, ACCEPTANCE].some((pattern) => pattern.test(claim)) && !SAYS_MORE.test(claim)
  return saysLittle || namesMember || SOMETHING.test(claim)
}

export function claimsOnlyNoError(claim) {
  return NO_ERROR.test(claim) && !SAYS_MORE.test(claim) && !/\b(and|but)\b/.test(claim)
}

export function claimsAChoice(claim) {
  return CHOICE.test(claim)
}

// The classes of error that the claim says are thrown.
export function errorsClaimed(claim) {
  if (words(NEGATION).test(claim)) return []
  return claim.match(ERROR_CLASS) ?? []
}
