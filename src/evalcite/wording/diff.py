"""The words of `diff`."""

from evalcite.wording.language import Phrase

BASE = Phrase("base", "基线")
HEAD = Phrase("head", "当前")
CHANGE = Phrase("change [95% CI]", "变化 [95% 置信区间]")
VERDICT = Phrase("verdict", "结论")
COMPARED = Phrase("{track}: {base} → {head}", "{track}：{base} → {head}")
REFUSED = Phrase("{track}: not comparable", "{track}：不可比较")
NEW = Phrase(
    "{track}: new in {side}, with nothing to compare it to", "{track}：{side} 中新增，没有可比较的基线"
)
GONE = Phrase("{track}: no result in {side}", "{track}：{side} 中没有结果")
NOTHING = Phrase("Neither side has a result yet.", "两侧都还没有结果。")
IN_SIDE = Phrase("in {side}, {reason}", "{side} 中，{reason}")
BACKGROUND = Phrase("Background only:", "仅作背景：")
ONE_SIDE_ONLY = Phrase("on one side only", "仅一侧有")
BROKE = Phrase("Broke ({count}): {cases}", "新失败（{count}）：{cases}")
FIXED = Phrase("Fixed ({count}): {cases}", "已修复（{count}）：{cases}")
CASES_ADDED = Phrase("cases added: {count}", "新增用例：{count}")
CASES_REMOVED = Phrase("cases removed: {count}", "删除用例：{count}")
CASES_EDITED = Phrase("cases edited: {count}", "修改用例：{count}")
CORPUS_EDITED = Phrase("corpus edited", "语料有修改")
REDEFINED = Phrase("defined differently: {metrics}", "定义不同：{metrics}")
TO_ALIGN = Phrase("To measure the code change alone:", "只衡量代码改动的效果：")
TO_VARY = Phrase("To measure the effect of {fields}:", "衡量 {fields} 的效果：")
