"""The words of `trace`. Each rule of arithmetic keeps its own message."""

from evalcite.core.language import Phrase

SUMMARY = Phrase(
    "{count} number{s}: {current} current, {stale} stale, {contradicted} contradicted, {untraced} untraced.",
    "共 {count} 个数字：{current} 个与来源一致，{stale} 个已过时，"
    "{contradicted} 个与来源矛盾，{untraced} 个未找到来源。",
)
UNREAD = Phrase(" {count} files unread.", "{count} 个文件未能读取。")
ONE_UNREAD = Phrase(" 1 file unread.", "1 个文件未能读取。")
ALLOWED = Phrase(
    "{count} of the stale are allowed to be old.", "过时的数字中有 {count} 个属于历史记录，不算错误。"
)
CITED_AND_STALE = Phrase(
    "{count} of the stale stand beside a citation, so they are no errors here. `evalcite audit --current` "
    "holds citations to today's results, and `evalcite refresh` moves them.",
    "过时的数字中有 {count} 个旁边有引用，在这里不算错误。"
    "`evalcite audit --current` 会按当前结果核查引用，`evalcite refresh` 可以更新它们。",
)
SILENCED = Phrase("Silenced: {count}.", "已忽略 {count} 个。")
NOT_CHECKED = Phrase(
    "Untraced numbers are unchecked. Name their file with --source, or with <!-- evalcite-source FILE -->.",
    "未找到来源的数字没有经过核查。可用 --source 或注释 <!-- evalcite-source 文件 --> 指定它的结果文件。",
)
MORE_UNREAD = Phrase(
    "... and {count} more unread, which --all lists.", "……另有 {count} 个未读取，用 --all 可全部列出。"
)
NOT_READ = Phrase("{file}: unread: {reason}", "{file}：未读取：{reason}")

STALE = Phrase(
    "{numbers} was true from {since} until {until} ({date}). {file} now says {values}.",
    "{numbers} 自 {since} 起成立，到 {until}（{date}）为止。{file} 现在是 {values}。",
)
STALE_SINCE_EDIT = Phrase(
    "{numbers} was true at {since} ({date}). {file} has uncommitted changes, and now says {values}.",
    "{numbers} 在 {since}（{date}）时成立。{file} 有未提交的改动，现在是 {values}。",
)
CONTRADICTED = Phrase(
    "{numbers} is not what {file} says, or ever said. It says {values}.",
    "{numbers} 与 {file} 不符，该文件也从未记录过这个值。它记录的是 {values}。",
)
DIFFERENT = Phrase(
    "{numbers} is not what {file} says. It says {values}. Its history is not all here, so stale cannot be "
    "told from contradicted.",
    "{numbers} 与 {file} 不符，它记录的是 {values}。本地没有它的完整历史，无法区分是过时还是矛盾。",
)
AT_KEY = Phrase("{value} at {key}", "{value}（{key}）")
BAD_PIN = Phrase(
    "this comment names {path}, where no stored number was found. Give a result file's path, from this "
    "document or from the top of the repository, or `none`.",
    "这条注释指向 {path}，但那里没有找到任何数值。"
    "请给出结果文件相对于本文档或仓库根目录的路径，或写 `none`。",
)
UNLIKE = Phrase(
    "This table has the rows and columns of {file}, but {differing} of {count} figures differ, such as "
    "{number} for {value}. Hold it to that file with the comment `evalcite-source {file}`, or write "
    "`evalcite-source none`.",
    "这张表的行和列与 {file} 相同，但 {count} 个数字中有 {differing} 个不一致，"
    "例如 {number}，文件中为 {value}。"
    "可用注释 `evalcite-source {file}` 指定来源，或写 `evalcite-source none`。",
)

# Why a value is a number's source
PINNED = Phrase("a comment pins it to this file", "注释把它指定到了这个文件")
NAMED = Phrase("the text names this file", "正文提到了这个文件")
WORDS = Phrase("the key or the path fits {words}", "键名或路径与 {words} 相符")
NEIGHBOURS = Phrase("the numbers beside it come from the same place", "相邻的数字来自同一处")
RARE = Phrase("so many digits do not agree by chance", "这么多位数字不会是巧合")
LAYOUT = Phrase("the rest of its row and of its column lead to this key", "同行和同列的其他数字都指向这个键")
LIKE_THE_REST = Phrase(
    "the numbers beside it come from the keys that they name, and it names this one",
    "相邻的数字都来自各自名称所指的键，而它的名称指向这个键",
)
ONLY_KEY = Phrase("no other key of the file has its name", "该文件中只有这个键与它同名")
EXCHANGED = Phrase(
    "it has changed places with another number: each equals the key that the other names",
    "它与另一个数字写反了：各自等于对方名称所指的键",
)
AVERAGE = Phrase("it is the average of cells that are current", "它是若干个与来源一致的单元格的平均值")

# Why it has none
OTHER_RUN = Phrase(
    "its row and column name {place}, but most of the table differs from that file",
    "它的行和列指向 {place}，但表中多数数字与该文件不一致",
)
NO_SOURCE = Phrase("a comment says that it has no source here", "注释说明它在本仓库中没有来源")
MISNAMED = Phrase("it equals {place}, but its words name another key", "它等于 {place}，但其名称指向另一个键")
CHANCE = Phrase("it equals {place}, but that may be chance", "它等于 {place}，但这可能只是巧合")
ROUNDED = Phrase("{place} differs only in how it is rounded", "与 {place} 只差在舍入方式上")
SHARED = Phrase(
    "{place} also stands for another number here, so this one may be from an earlier experiment",
    "{place} 也对应此处的另一个数字，这个数字可能来自更早的实验",
)
RELABELLED = Phrase(
    "{place} once said so, but now describes something else", "{place} 曾是这个值，但现在记录的是别的对象"
)
UNNAMED = Phrase(
    "{place} once said so, but nothing shows that it still describes this row",
    "{place} 曾是这个值，但无法确定它现在记录的仍是这一行",
)
NOT_HELD_TO = Phrase(
    "{place} says otherwise, but this need not be its figure", "{place} 的值不同，但这个数字未必指它"
)

# Why it may be old
OLD_FILE = Phrase(
    "it may be old: the file's name marks a record of the past", "允许过时：文件名表明这是历史记录"
)
OLD_BANNER = Phrase(
    "it may be old: the document says that it is not current", "允许过时：文档已说明自己不是最新的"
)
OLD_SECTION = Phrase(
    "it may be old: its heading has a date or a version, or marks the past",
    "允许过时：标题带有日期、版本或表示过去",
)
OLD_SENTENCE = Phrase("it may be old: its words speak of the past", "允许过时：上下文说的是过去的情况")
OLD_OUTPUT = Phrase("it may be old: it is sample output", "允许过时：这是示例输出")
OLD_CITED = Phrase(
    "it may be old: it cites a run, which `evalcite audit` checks",
    "允许过时：它引用了某次运行，由 `evalcite audit` 核查",
)

# Why a file was not read
NO_PAST = Phrase(
    "its version at {commit} is not in this clone, so stale numbers may be missed. "
    "Fetch it, or run `git fsck`.",
    "本地缺少它在 {commit} 时的版本，可能漏掉过时的数字。请拉取该版本，或运行 `git fsck`。",
)
NOT_PULLED = Phrase("it has not been pulled. Run `dvc pull` on it.", "尚未拉取。请对它运行 `dvc pull`。")
TOO_LARGE = Phrase(
    "it is larger than {megabytes} MB. If it holds results, commit a summary of them.",
    "文件超过 {megabytes} MB。如果其中有评测结果，请提交一份汇总。",
)
SHALLOW = Phrase(
    "this clone is shallow, so stale cannot be told from contradicted. Run `git fetch --unshallow`.",
    "这是浅克隆，无法区分过时与矛盾。请运行 `git fetch --unshallow`。",
)
