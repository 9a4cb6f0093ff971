"""Build the example's history in a new repository: `python history.py FOLDER`."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent

BUTTON = """</p>
      <button id="add">Add to cart</button>
      <p role="status">0 in cart</p>
    </template>
    <template id="prices">"""

CART = """.content);

let count = 0;
document.querySelector("#add-to-cart")?.addEventListener("click", () => {
  document.querySelector("[role=status]").textContent = `${++count} in cart`;
});
"""

# Each commit's subject, and its edits as (file, old text, new text). None of them mends the help page, whose
# template has had the wrong id from the start.
CHANGES = {
    "Fit the price table on a phone": [
        ("style.css", "table { width: 640px; }", "table { width: 100%; }"),
    ],
    # The handler looks for another id than the button has, and `?.` keeps that quiet.
    "Add a cart button": [
        ("index.html", '</p>\n    </template>\n    <template id="prices">', BUTTON),
        ("app.js", ".content);\n", CART),
    ],
    # This undoes the first change.
    "Give the price columns more room": [
        ("style.css", "table { width: 100%; }", "table { width: 100%; }\ntd { min-width: 280px; }"),
    ],
}


def build(folder: Path) -> None:
    shutil.copytree(HERE / "site", folder / "site")
    git(folder, "init", "--quiet")
    commit(folder, "Open the shop")
    git(folder, "tag", "start")
    shutil.copytree(HERE / "checks", folder / "checks", ignore=shutil.ignore_patterns("__pycache__"))
    for subject, edits in CHANGES.items():
        for name, old, new in edits:
            file = folder / "site" / name
            file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        commit(folder, subject)


def commit(folder: Path, subject: str) -> None:
    git(folder, "add", "--all")
    git(folder, "-c", "user.name=Example", "-c", "user.email=example@example.com", "commit", "-qm", subject)


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", *arguments], cwd=folder, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or (Path(sys.argv[1]).exists() and any(Path(sys.argv[1]).iterdir())):
        sys.exit("Give a folder that is new or empty: python history.py /tmp/shop")
    build(Path(sys.argv[1]))
