/** What the steps write, in each language. The sources are those of examples/. */
const ENGLISH = {
  example: "draft-en.md",
  opening: "Paint works sooner than a sapling can. ",
  rewrite:
    "However, the advantage of a white roof falls quickly when dust and soot collect on the coating. " +
    "Algae are encouraged by puddles that stay after rain, and they darken the surface and take in extra sunlight. " +
    "So every spring, before the hot season starts, owners ought to clean the roof and fix blocked drains.",
  inRewrite: "dust and soot",
  closing: " My neighbour has offered to lend us a ladder.",
  source: "white-roofs.md",
  inSource: "Puddles",
  key: "roofs2023",
  claim: "A free minibus to the libraries doubled the number of visits from older people living alone",
  rightKey: "rooms2022",
  stop: ".",
  translated:
    "Even if water is sprinkled on sunlit pavement at noon, it evaporates in a few minutes and the effect hardly lasts. " +
    "On the contrary, the humidity rises sharply, so pedestrians feel even more hot and muggy. " +
    "Therefore it is important to choose the early morning or the evening, when the sunlight is weak, for sprinkling water.",
  inTranslated: "humidity rises",
  onlyInPdf:
    "Drinking fountains in the old market square were switched off for a decade because their lead pipes leaked. " +
    "After the pipes were replaced, stallholders reported that far fewer plastic bottles were left among the crates.",
};

const JAPANESE: typeof ENGLISH = {
  example: "draft-ja.md",
  opening: "昇降口の前なら、当番を決めればすぐに始められる。",
  rewrite:
    "日中に日の当たる舗装に散水しても、水は数分で蒸発し、効き目はほとんど続かない。" +
    "むしろ湿度が急に上がるので、通行人は逆に蒸し暑く感じてしまう。" +
    "だから打ち水を行う時間帯には、日光の弱い朝早くか夕方を選ぶことが大切だ。",
  inRewrite: "数分で蒸発",
  closing: "バケツは美術室から借りられるそうだ。",
  source: "打ち水.md",
  inSource: "持続",
  key: "uchimizu2023",
  claim: "校庭を芝生にしたところ、すり傷の手当てのために保健室へ来る児童が半分になった",
  rightKey: "shibafu2022",
  stop: "。",
  translated:
    "白い屋根の効果は、塗膜にほこりやすすが蓄積するにつれて急速に低下する。" +
    "雨の後に残る水たまりは藻類の繁殖を促し、藻類は表面を黒ずませて余分な日光を吸収する。" +
    "したがって所有者は毎年春に屋根を洗い、暑い季節が始まる前に詰まった排水口を修理すべきである。",
  inTranslated: "藻類の繁殖",
  onlyInPdf:
    "駅前広場の水飲み場は、古い鉛の配管から水が漏れるため、十年にわたって止められていた。" +
    "配管を取り替えたあとは、朝市の木箱の間に捨てられるペットボトルが目に見えて減ったと出店者は話している。",
};

export const TEXTS = { en: ENGLISH, ja: JAPANESE };
export type Texts = typeof ENGLISH;
