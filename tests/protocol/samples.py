"""Passages of the example's sources, and prose that is close to none of them."""

LEAVES = (
    "植物の葉は日光を遮るだけでなく、根から吸い上げた水分を蒸発させて周囲の熱を奪う。"
    "すだれは日差しを受けると自らも熱くなって室内へ熱を放射するが、葉の表面は気温とほぼ同じ温度に保たれる。"
)
ROOFS = (
    "The benefit of a white roof declines rapidly as dust and soot accumulate on the coating. "
    "Puddles that remain after rain encourage algae, which darken the surface and absorb additional sunlight."
)
# In no source of the example, until a test adds one.
TIDES = (
    "干潟に暮らす二枚貝は、満潮のたびに海水を濾し取って有機物を食べ、湾の水質を保っている。"
    "埋め立てで砂地が失われると濾過の働きが弱まり、夏には赤潮や貧酸素の水塊が発生しやすくなる。"
)
OWN = "来週の会議では、文化祭の出し物と予算の配分について話し合う予定だ。"
