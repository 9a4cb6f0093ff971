"""The ways forward from a refusal. None may hold a word of direction."""

from evalcite.core.language import Phrase

WAYS = {
    "align": Phrase(
        "To measure the code and the setup apart, on one ruler:", "在同一把尺子下分别衡量代码与设置的效果："
    ),
    "alone": Phrase(
        "The other side has no result for this track. To see the stale one:",
        "另一侧没有这条轨道的结果。查看已过期的那次运行：",
    ),
    "experiment": Phrase(
        "More differs than --vary declares. Leave --vary out.",
        "差异不止 --vary 所声明的字段。请去掉 --vary。",
    ),
    "failed": Phrase(
        "Aligning failed: {detail} If the code of {base} cannot run on this suite at all, merge the change "
        "to the suite first and the change to the code after it.",
        "对齐失败：{detail} 如果 {base} 的代码根本无法在这套用例上运行，"
        "请先合并对测试集的改动，再合并对代码的改动。",
    ),
    "force": Phrase(
        "The service has not answered these cases since the base was run. To measure it:",
        "自基线运行以来，该服务没有再回答过这些用例。如需重新测量：",
    ),
    "ids": Phrase("To compare the runs as they were recorded:", "按当时的记录比较这两次运行："),
    "imported": Phrase(
        "An imported run cannot be rerun here. Run both systems in the tool that it came from, with the same "
        "cases, scoring and setup, and bring each in with `evalcite import`.",
        "导入的运行无法在这里重跑。请在原工具中用相同的用例、评分和设置运行两个系统，"
        "再分别用 `evalcite import` 导入。",
    ),
    "kind": Phrase(
        "These tracks measure in different ways. If they do not, give them one `kind` in params.yaml and run "
        "them again. To see where the gap comes from:",
        "两条轨道的衡量方式不同。若其实相同，请在 params.yaml 中给它们同一个 `kind` 并重跑。查看差距的来源：",
    ),
    "live": Phrase(
        "A live track is called only when it is named. To call it and align:",
        "在线轨道只有被点名时才会调用。调用并对齐：",
    ),
    "lost": Phrase(
        "No commit holds the code and suite behind {side}, so it cannot be rerun. Name a revision in its "
        "place, and add --align.",
        "没有任何提交包含 {side} 所用的代码和测试集，因此无法重跑。请改为指定一个版本，并加上 --align。",
    ),
    "pull": Phrase(
        "To fetch the base's own responses, and score them in the same way:",
        "取回基线自己的回复，并按同样的方式评分：",
    ),
    "reimport": Phrase(
        "An earlier evalcite imported the run of {side}, and read {fields} otherwise than this one does. "
        "Import its file, {detail}, again and commit the result as that side. If the run stays as it is, the "
        "two really differ.",
        "{side} 的运行由较早版本的 evalcite 导入，当时对 {fields} 的读法与现在不同。"
        "请重新导入其文件 {detail}，并将结果提交为该侧。若运行没有变化，则两者确实不同。",
    ),
    "remote": Phrase(
        "The code behind {detail} is not in the checkout, so it cannot be rerun here. Serve the version of "
        "{base} there, run `evalcite run --force {track}` and commit. Then serve the new version, run it "
        "again, and compare with that commit.",
        "{detail} 背后的代码不在仓库中，因此无法在这里重跑。请在该地址部署 {base} 的版本，运行 "
        "`evalcite run --force {track}` 并提交；然后部署新版本，再运行一次，并与该提交比较。",
    ),
    "replay": Phrase(
        "To see whether the service has changed, make the base's run again:",
        "如需查看服务是否有变化，请重做基线的运行：",
    ),
    "scorer": Phrase(
        "Scored again just now, {detail} still gave two scores to one reply. Make the scorer deterministic: "
        "fix its seed, or have it read stored verdicts.",
        "刚才重新评分，{detail} 对同一回复仍给出不同得分。"
        "请让评分器保持确定：固定随机种子，或读取已存的评判结果。",
    ),
    "upstream": Phrase(
        "In {side} the DVC stage {detail} is out of date. Run `dvc repro` there, and commit dvc.lock.",
        "{side} 中的 DVC 阶段 {detail} 已过期。请在该版本运行 `dvc repro`，并提交 dvc.lock。",
    ),
    "served": Phrase(
        "The code of {base} was served by {detail}, and the head by another model. To run both now:",
        "{base} 的代码由 {detail} 提供服务，与当前一侧不同。现在把两侧都重跑：",
    ),
    "shared": Phrase("To compare on the cases that both runs share:", "只在两次运行共有的用例上比较："),
    "shared_ids": Phrase(
        "To compare the runs as they were recorded, on the cases that they share:",
        "按当时的记录，只在两次运行共有的用例上比较：",
    ),
    "sound": Phrase(
        "An altered run cannot be used. To compare with the last commit whose run is sound:",
        "被改动的运行不能使用。改与最近一个运行完好的提交比较：",
    ),
    "uncommitted": Phrase(
        "Only committed code can be run on the suite of another revision. Commit the workspace and name "
        "that commit as the base.",
        "只有已提交的代码才能在另一个版本的测试集上运行。请提交工作区，并以该提交为基线。",
    ),
    "unsound": Phrase(
        "An altered run cannot be used, and no sound one comes before {side}. Check that commit out, run or "
        "import the track again, and commit the result.",
        "被改动的运行不能使用，且 {side} 之前没有完好的运行。"
        "请检出该提交，重新运行或导入这条轨道，并提交结果。",
    ),
    "vary": Phrase("To measure the effect of {fields}:", "衡量 {fields} 的效果："),
}
UNSHARED = {
    "reported": Phrase(
        "--shared needs per-case scores, and these are reported values.",
        "--shared 需要逐条用例的得分，而这些是报告值。",
    ),
    "corpus": Phrase(
        "--shared does not apply: the corpus differs, and every case is answered from it.",
        "--shared 不适用：语料不同，而每条用例都依据语料作答。",
    ),
    "world": Phrase(
        "--shared does not apply: suite/world differs or cannot be read, and any case may use it.",
        "--shared 不适用：suite/world 不同或无法读取，而任何用例都可能用到它。",
    ),
    "unhashed": Phrase(
        "--shared cannot tell an edited case from an untouched one: an import has no questions, and the "
        "datasets, strata or groups are named differently. Import both with their questions, or under one "
        "--dataset if no case was edited.",
        "--shared 无法区分用例是否被修改：导入的结果不含问题，且数据集、分层或分组的名称不同。"
        "请连同问题一起导入两侧；若没有修改过用例，也可使用同一个 --dataset。",
    ),
    "none": Phrase(
        "--shared does not apply: no case is the same in both runs.",
        "--shared 不适用：两次运行没有相同的用例。",
    ),
}
NOTHING_VARIED = Phrase(
    "Only the code differs, so there is nothing to vary:", "只有代码不同，不需要 --vary："
)
SERVED_BY_CODE = Phrase(
    "If the code itself chooses the model, have it call the `model` of params.yaml, and change it there.",
    "如果模型是由代码自行选择的，请让代码调用 params.yaml 中的 `model`，并在那里修改。",
)
