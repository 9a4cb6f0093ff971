"""Each rule of a document's own arithmetic finds its slip, and leaves alone what only looks like one."""

import pytest

from evalcite.core.language import speaking
from evalcite.documents.formats import read
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.silences import silences
from evalcite.features.trace import arithmetic


def document(text, name="README.md"):
    return read(RawDocument(text.encode(), name))


def slips(text, name="README.md"):
    return list(arithmetic.check({name: document(text, name)}))


def found(text, name="README.md"):
    return [(slip.code, slip.flaw.line) for slip in slips(text, name)]


def table(*rows):
    """The first row is on line 1, and the second on line 3."""
    head, *body = [row.split("|") if isinstance(row, str) else row for row in rows]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in [head, ["---"] * len(head), *body])


def transposed(*rows):
    return table(*zip(*(row.split("|") for row in rows), strict=True))


def edited(rows, old, new):
    assert sum(row.count(old) for row in rows) == 1
    return [row.replace(old, new) for row in rows]


SCORES = [
    "Model|Size|Read|Code|Maths|Avg",
    "ash|7|71.24|40.13|22.58|44.65",
    "birch|13|80.31|52.77|35.42|56.17",
    "cedar|34|65.92|61.05|48.36|58.44",
    "elm|70|88.47|70.29|31.91|63.56",
]


def leaderboard(weights, count):
    rows = [["Model", "Law", "Art", "Science", "Overall"]]
    for at in range(count):
        parts = [round(30 + (at * at * step + at * 7.7) % 61, 2) for step in (3.71, 5.13, 8.39)]
        overall = sum(part * weight for part, weight in zip(parts, weights, strict=True)) / sum(weights)
        rows.append([f"model-{at}", *(f"{value:.2f}" for value in (*parts, overall))])
    return rows


class TestPercentage:
    @pytest.mark.parametrize(
        "text",
        [
            "It passes 9/15 (66.7%).",
            "It passes 66.7% (9/15) of them.",
            "It solved 9 of 15 tasks (66.7%).",
            "Accuracy: 9/15 = 66.7%",
            "通过 9/15（66.7%）。",
        ],
    )
    def test_a_count_that_gives_another_rate(self, text):
        [slip] = slips(text)
        assert (slip.code, slip.severity, slip.path) == ("wrong-percentage", "error", "README.md")
        assert slip.flaw.message == "9/15 is 60.0%, not 66.7%."
        assert slip.flaw.sentence.text

    @pytest.mark.parametrize(
        "text",
        [
            "It passes 10/15 (66.7%), 10/15 (66.6%), 10/15 (67%) or 10/15 (66.70%).",
            "The error rate is 3% (97/100).",
            "Wins and losses: 20/30 (40%).",
            "It passes 12/15 (95% CI 55–93%).",
            "Accuracy is 92% (3/5 seeds).",
            "It passes 12/15 (+20%).",
            "It passes 12/15 (50% of them at once).",
            "So 1/2 × 3/5 = 30%.",
            "```\n9/15 (66.7%)\n```",
        ],
    )
    def test_what_is_right_or_is_not_that_counts_rate(self, text):
        assert found(text) == []

    def test_one_finding_for_a_row(self):
        rows = ["Set|Top-1|Top-3", "a|3/9 (33.3%)|5/9 (55.6%)", "b|6/12 (55.0%)|8/12 (70.0%)"]
        [slip] = slips(table(*rows))
        assert slip.flaw.message == "6/12 is 50.0%, not 55.0%. 8/12 is 66.7%, not 70.0%."

    def test_a_column_whose_percentages_are_of_something_else(self):
        assert found(table("Set|Found (coverage)", "a|3/9 (81%)", "b|6/12 (73%)", "c|2/7 (64%)")) == []

    def test_a_rate_against_the_counts_in_other_columns(self):
        rows = ["Set|Cases|Passed|Rate", "a|40|31|77.5%", "b|64|41|64.1%", "c|90|83|92.2%", "d|33|20|60.6%"]
        assert found(table(*rows)) == []
        assert found(table(*edited(rows, "92.2", "94.2"))) == [("wrong-percentage", 5)]


class TestAverage:
    @pytest.mark.parametrize(("layout", "line"), [(table, 4), (transposed, 7)])
    def test_the_exception_to_a_plain_mean(self, layout, line):
        assert found(layout(*SCORES)) == []
        assert found(layout(*edited(SCORES, "56.17", "57.17"))) == [("wrong-average", line)]

    def test_the_message_shows_the_working_in_both_languages(self):
        text = table(*edited(SCORES, "56.17", "57.17"))
        assert slips(text)[0].flaw.message == (
            "Avg is 57.17, but the mean of 80.31, 52.77, 35.42 is 56.17. That rule holds in 3 of 4 rows."
        )
        with speaking("zh"):
            assert "平均值为 56.17" in slips(text)[0].flaw.message

    @pytest.mark.parametrize(
        ("old", "new"),
        [("56.17", "56.16"), ("56.17", "56.20"), ("56.17", "57.17†"), ("52.77", "-"), ("52.77", "~50")],
        ids=["cut short", "padded", "with a note", "a part missing", "a part inexact"],
    )
    def test_what_excuses_a_row(self, old, new):
        assert found(table(*edited(SCORES, old, new))) == []

    def test_a_latex_table_with_an_average_for_each_group_of_columns(self):
        rows = [
            "ash & 71.2 & 40.4 & 55.8 & 22.5 & 60.1 & 41.3",
            "elm & 88.4 & 70.2 & 79.3 & 31.9 & 55.5 & 43.7",
        ]
        rows += [
            "fir & 65.9 & 21.1 & 43.5 & 48.3 & 90.7 & 72.5",
            "oak & 35.0 & 52.8 & 43.9 & 80.3 & 12.1 & 46.2",
        ]
        head = r"& \multicolumn{3}{c}{Seen} & \multicolumn{3}{c}{Unseen}", "Model & A & B & Avg & A & B & Avg"
        body = "".join(f"{row} \\\\\n" for row in (*head, *rows))
        [slip] = slips(f"\\begin{{tabular}}{{lcccccc}}\n{body}\\end{{tabular}}\n", "paper.tex")
        assert slip.flaw.line == 6
        assert slip.flaw.message.startswith("Unseen Avg is 72.5, but the mean of 48.3, 90.7 is 69.5.")

    def test_one_row_shows_no_rule(self):
        assert found(table(SCORES[0], "ash|7|71.24|40.13|22.58|49.65")) == []

    def test_weights_that_the_table_does_not_state(self):
        rows = leaderboard([175, 69, 206], 14)
        assert found(table(*rows)) == []
        rows[5][-1] = f"{float(rows[5][-1]) + 1.33:.2f}"
        [slip] = slips(table(*rows))
        assert slip.flaw.line == 7
        assert "weighted 0.389 : 0.153 : 0.458" in slip.flaw.message

    def test_nearly_equal_weights_are_not_taken_for_a_plain_mean(self):
        rows = ["Model|Law|Art|Science|Avg", "a|80.0|40.0|60.0|60.0", "b|70.2|30.4|50.3|50.3"]
        rows += ["c|20.5|90.1|55.3|55.3", "d|33.3|77.7|55.5|55.5", "e|40.0|40.0|90.0|60.0"]
        assert found(table(*rows)) == []

    def test_a_row_weighted_by_a_column_of_counts(self):
        rows = ["Set|N|F1|Recall|Precision", "a|11|0.846|0.641|0.912", "b|70|0.952|0.873|0.534"]
        rows += ["c|19|0.557|0.312|0.701", "All|100|0.865|0.741|0.607"]
        assert found(table(*rows)) == []
        assert found(table(*edited(rows, "0.741", "0.781"))) == [("wrong-average", 6)]

    def test_a_total(self):
        rows = ["Split|Law|Art|Total", "train|1,204|3,377|4,581", "dev|310|452|762", "test|655|871|1,526"]
        assert found(table(*rows)) == []
        assert found(table(*edited(rows, "762", "772"))) == [("wrong-average", 4)]

    def test_a_section_with_a_rule_of_its_own(self):
        quoted = ["Quoted from papers|||||", "fir|7|70.11|41.52|20.93|47.02", "oak|9|60.75|45.18|30.66|43.27"]
        assert found(table(*SCORES, *quoted)) == []

    def test_verified_averages_are_given_with_their_parts(self):
        averages = arithmetic.averaged(document(table(*edited(SCORES, "56.17", "57.17"))).tables[0])
        parts = {cell.text: {part.text for part in parts} for cell, parts in averages.items()}
        assert parts.keys() == {"44.65", "58.44", "63.56"}
        assert parts["44.65"] == {"71.24", "40.13", "22.58"}


class TestDelta:
    @pytest.mark.parametrize("layout", [table, transposed])
    @pytest.mark.parametrize(
        "changes", [("+3.3", "-1.6", "+11.4", "+6.2"), ("+4.6%", "-2.9%", "+28.3%", "+10.1%")]
    )
    def test_between_two_series(self, layout, changes):
        pairs = ["Read|71.2|74.5", "Code|55.7|54.1", "Maths|40.3|51.7", "Law|61.4|67.6"]
        rows = ["Task|Before|After|Δ", *map("|".join, zip(pairs, changes, strict=True))]
        assert found(layout(*rows)) == []
        assert [code for code, _ in found(layout(*edited(rows, "51.7", "49.7")))] == ["wrong-delta"]

    @pytest.mark.parametrize("joint", ["|", " "], ids=["in a column", "in brackets"])
    def test_from_the_first_row(self, joint):
        rows = [f"Run|F1{joint}gain", f"base|61.42{joint}", f"a|64.75{joint}(+3.33)"]
        rows += [f"b|59.81{joint}(-1.61)", f"c|72.93{joint}(+11.51)", f"d|66.14{joint}(+4.72)"]
        assert found(table(*rows)) == []
        assert found(table(*edited(rows, "+4.72", "+5.72"))) == [("wrong-delta", 7)]
        assert found(table(*edited(rows, "+4.72", "-6.79"))) == [], "it is measured from the row above"

    def test_another_baseline_than_the_marked_one(self):
        rows = ["Model|F1|Gain", "NB|0.5975|baseline", "SVM|0.6265|+4.86%", "BERT|0.7021|+12.07%"]
        [slip] = slips(table(*rows, "MacBERT|0.7068|+18.29%"))
        assert slip.flaw.line == 5
        assert "17.51%" in slip.flaw.message

    def test_the_median_change_is_not_the_change_of_medians(self):
        rows = ["Trial|Old|New|Delta", "a|0.330|0.403|+0.073", "b|0.336|0.386|+0.050", "c|0.355|0.406|+0.051"]
        assert found(table(*rows, "median|0.336|0.403|+0.051")) == []

    @pytest.mark.parametrize(
        "text",
        [
            "F1 rose from 71.2 to 74.5 (+{}).",
            "F1: 71.2% → 74.5% (+{} pp)",
            "F1 rose from 0.712 to 0.745, an improvement of {} points.",
            "F1 improved by {} points, from 71.2% to 74.5%.",
            "It gains +{} pp (74.5% vs 71.2%).",
            "准确率从 71.2% 提升到 74.5%，提升了 {} 个百分点。",
        ],
    )
    def test_in_a_sentence(self, text):
        assert found(text.format("3.3")) == []
        assert found(text.format("3.4")) == [], "both values were rounded"
        assert found(text.format("5.3")) == [("wrong-delta", 1)]

    @pytest.mark.parametrize(
        "text",
        [
            "It rose from 71.2% to 74.5% (+4.6%).",
            "It rose from 90.0% to 95.0%, a 50% reduction.",
            "It rose from 71.2% to 74.5% (+7 cases).",
            "It rose from 71.2% to 74.5% (+7).",
            "It went 60.1 → 71.2 → 74.5 (+14.4).",
            "It rose from 71.2% to 74.5% (+9.1% on the hard set).",
            "It fell from 1.2 s to 900 ms (-25%).",
            "With overlap=60 → 0.374 (+7.2%).",
            "It was 43.0% vs 35.7%, +6.5pp, p < 0.001.",
        ],
    )
    def test_sentences_that_are_right(self, text):
        assert found(text) == []


BOLD = [
    "Model|Read|Code|Maths|Law|Latency",
    "ash|**81.2**|40.1|22.5|50.5|**1.1**",
    "birch|80.3|**62.7**|35.4|**57.0**|2.5",
    "cedar|65.9|61.0|**48.3**|52.2|3.4",
]


class TestBest:
    @pytest.mark.parametrize("layout", [table, transposed])
    def test_a_bold_figure_that_is_beaten(self, layout):
        assert found(layout(*BOLD)) == []
        [slip] = slips(layout(*edited(BOLD, "52.2", "58.2")))
        assert (slip.code, slip.severity) == ("wrong-best", "warning")
        assert slip.flaw.message.startswith("Law: 57.0 is bold, but cedar has 58.2.")

    def test_a_row_that_is_bold_nowhere_is_for_reference(self):
        assert found(table(*BOLD, "human|70.0|50.0|40.0|99.0|2.0")) == []

    def test_each_section_has_its_own_best(self):
        larger = [
            "Larger|||||",
            "fir|**91.2**|70.1|52.5|**80.5**|**4.1**",
            "oak|90.3|**72.7**|**55.4**|77.0|5.5",
        ]
        assert found(table(*BOLD, *larger)) == []


class TestDisagreement:
    @pytest.mark.parametrize(("sections", "expected"), [(1, [("disagreement", 3)]), (4, [])])
    def test_one_name_is_enough_only_near_a_table_of_one_score(self, sections, expected):
        between = "---\n\n" + "## More\n\nWords.\n\n" * sections
        scores = table("Benchmark|Score", "Recall-A|88.83", "Recall-B|40.58")
        assert found(f"## News\n\nIt reaches 92.34 on Recall-A.\n\n{between}{scores}") == expected

    def test_prose_against_the_cell_that_it_names(self):
        [slip] = slips(f"On Code, birch reaches 54.77.\n\n{table(*SCORES)}")
        assert (slip.code, slip.severity, slip.flaw.line) == ("disagreement", "warning", 1)
        assert (
            slip.flaw.message == "The text gives 54.77 for birch / Code, but the table on line 6 has 52.77."
        )

    @pytest.mark.parametrize(
        "text",
        [
            "On Code, birch reaches 52.77.",
            "On Code, birch reaches 52.8.",
            "On Code, birch was 54.77 before the fix.",
            "On Code, birch-large reaches 54.77.",
            "On Code, it reaches 54.77.",
            "It reaches 54.77 on Code, and birch does not.",
        ],
    )
    def test_prose_that_agrees_or_speaks_of_something_else(self, text):
        assert found(f"{text}\n\n{table(*SCORES)}") == []

    @pytest.mark.parametrize(
        ("original", "translation"),
        [("README.md", "README_zh.md"), ("README.md", "README.zh-CN.md"), ("docs/en/a.md", "docs/zh/a.md")],
    )
    def test_a_translation_with_other_figures(self, original, translation):
        rows = ["模型|大小|阅读|代码|数学|其他", *edited(SCORES, "56.17", "57.17")[:0:-1]]
        texts = {original: table(*SCORES), translation: table(*rows), "other.md": table(*rows)}
        [slip] = arithmetic.check({name: document(text) for name, text in texts.items()})
        assert (slip.code, slip.path, slip.flaw.line) == ("disagreement", translation, 5)
        assert f"57.17 here, but 56.17 in {original}:4" in slip.flaw.message


def test_a_comment_in_the_row_can_silence_its_slip():
    rows = edited(SCORES, "56.17", "57.17 <!-- evalcite-ignore wrong-average: as published -->")
    page = document(table(*rows))
    [slip] = arithmetic.check({"README.md": page})
    assert [silence.covers(slip.code, slip.flaw) for silence in silences(page)] == [True]


@pytest.mark.parametrize(
    "text",
    [
        table("Avg"),
        table("A|B|Total|Δ|%", "0|0|0|+0|0%", "0|0|0|+0|0%", "0/0|0|0|-0|0%"),
        table("A|B|Avg|Δ", *["1e99|-1e99|1e-99|+1e99"] * 12),
        "It passes 0/0 (0%), and went from 0 to 0.5 (+100%).",
    ],
)
def test_degenerate_figures_are_no_crash(text):
    assert all(slip.flaw.message for slip in slips(text))


def test_a_row_that_crosses_signed_columns_is_no_row_of_differences():
    text = table(
        "Baseline|Queries|ΔR@5|95% CI|p",
        "Dense|4000|+0.9|[+0.1, +1.7]|0.015",
        "Hybrid|4000|+5.9|[+4.8, +7.0]|0.000",
        "Always|4000|+0.1|[-0.4, +0.7]|0.315",
        "Gated|4000|+0.5|[-0.2, +1.1]|0.085",
        "Reworded|4000|+1.1|[+0.3, +1.9]|0.005",
        "Traces|4000|+5.6|[+4.7, +6.6]|0.000",
    )
    assert found(text) == []


def test_prose_that_gives_an_earlier_figure_does_not_disagree_with_the_table():
    rows = table("指标|数值", "Accuracy|89.38%", "Macro F1|88.29%")
    assert found(f"{rows}\n本次的指标为 Accuracy 89.38%、Macro F1 88.47%。") == [("disagreement", 6)]
    assert found(f"{rows}\n原论文的指标为 Accuracy 89.38%、Macro F1 88.47%。") == []
