"""What a command says on standard error while it works. Warnings and errors are in English only."""

from evalcite.core.language import Phrase

LINE = Phrase("{track}: {progress}", "{track}：{progress}")
ERRORS = Phrase("{count} error{s}", "出错 {count} 条")
RESENDS = Phrase("{count} resend{s}", "重发 {count} 次")
PER_SECOND = Phrase("{rate:.1f}/s", "每秒 {rate:.1f} 条")
PER_MINUTE = Phrase("{rate:.1f}/min", "每分钟 {rate:.1f} 条")
LEFT = Phrase("{time} left", "还需 {time}")
IN_ALL = Phrase("{time} in all", "共用时 {time}")
WAITING = Phrase(
    "{track}: waiting {seconds:.0f} s before a resend ({message}).",
    "{track}：等待 {seconds:.0f} 秒后重发（{message}）。",
)
RESUMING = Phrase(
    "{track}: resuming the run of {time}, with {done} of {total} done. To start afresh, delete {journal}.",
    "{track}：继续 {time} 的运行，已完成 {done}/{total}。如需从头开始，请删除 {journal}。",
)
NOT_RESUMING = Phrase(
    "{track}: a file that the unfinished run read has changed, so it starts afresh.",
    "{track}：未完成的运行读过的文件已有变化，因此从头开始。",
)
RESUMABLE = Phrase(
    "{track}: the responses so far are kept, and the next run resumes.",
    "{track}：已有的回复都已保留，下次运行会接着进行。",
)
REUSING = Phrase(
    "{track}: reusing stored responses: {reused}, the oldest from {date}. New calls: {calls}.",
    "{track}：沿用已有的 {reused} 条回复，最早的来自 {date}。新的调用：{calls} 次。",
)
FETCHING = Phrase(
    "{track}: its responses are not on this machine, so the DVC remote is tried before any call is made.",
    "{track}：本机没有它的回复，因此在调用之前先尝试从 DVC 远端获取。",
)
SAW_CASES = Phrase(
    "{track}: the system opened {files}, so one case may move another's reply, and none is reused.",
    "{track}：被测系统打开过 {files}，一条用例可能影响另一条的回复，因此一律不沿用。",
)
INPUTS_ABSENT = Phrase(
    "{track}: the last run used {files}, which this machine lacks, so its responses are not reused.",
    "{track}：上次运行用到了 {files}，而本机没有，因此不沿用其回复。",
)
TIMEOUT_LOWERED = Phrase(
    "{track}: some stored calls took longer than the new `timeout`, so none is reused.",
    "{track}：已有的调用中有的超过了新的 `timeout`，因此一律不沿用。",
)
TOO_OLD = Phrase(
    "{track}: {count} of its stored responses are over {days} days old, too old to stand beside new ones.",
    "{track}：已有的回复中有 {count} 条已超过 {days} 天，不能与新的回复混用。",
)
OTHER_MODEL = Phrase(
    "{track}: the served model has changed ({then} → {now}), so the older responses are called again.",
    "{track}：实际服务的模型已变（{then} → {now}），因此较早的回复会重新调用。",
)
OTHER_VERSIONS = Phrase(
    "{track}: the system now runs on other versions ({versions}), so the older responses are called again.",
    "{track}：被测系统所用的版本已变（{versions}），因此较早的回复会重新调用。",
)
UNRECORDED_INPUTS = Phrase(
    "{track}: the system uses {files}, which the older run did not record, so all is called again.",
    "{track}：被测系统用到了 {files}，而较早的运行没有记录它们，因此其回复会重新调用。",
)
