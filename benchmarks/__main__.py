"""Run the benchmarks, all or those named, and write their tables into docs/benchmarks.md."""

import argparse
import re

from threadpoolctl import threadpool_limits

from benchmarks import classroom, exams, pages, problems, reader_map, readers, swarm, trends
from benchmarks.harness import ROOT, markdown

TABLES = {
    "problems-quality": problems.quality,
    "problems-real-use": problems.real_use,
    "problems-reasons": problems.reasons,
    "problems-sweep": problems.sweep_speed,
    "itemsets": problems.itemset_speed,
    "problems-scale": problems.scale,
    "difficulty": classroom.quality,
    "class-scale": classroom.scale,
    "call-list-ranking": exams.ranking,
    "call-list-elsewhere": exams.ranking_elsewhere,
    "call-list": exams.call_list,
    "call-list-speed": exams.call_list_speed,
    "exams-quality": exams.quality,
    "tree-speed": exams.tree_speed,
    "swarm-quality": swarm.quality,
    "swarm-speed": swarm.against_leiden,
    "swarm-paper": swarm.papers_experiment,
    "swarm-scale": swarm.scale,
    "readers-cut-off": readers.cut_off,
    "readers-quality": readers.quality,
    "readers-halves": readers.halves,
    "readers-communities": readers.communities,
    "readers-map": reader_map.quality,
    "readers-map-scale": reader_map.scale,
    "readers-trends": trends.accuracy,
    "readers-scale": readers.scale,
    "reading": pages.reading,
    "pages": pages.features,
    "start": pages.start,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="table", help=", ".join(TABLES))
    page = ROOT / "docs" / "benchmarks.md"
    for name in parser.parse_args().tables or TABLES:
        with threadpool_limits(1):
            table = markdown(list(TABLES[name]()))
        print(f"{name}\n{table}\n", flush=True)
        # A table follows the comment that names it.
        text = page.read_text(encoding="utf-8")
        page.write_text(re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", rf"\g<1>{table}\n", text), encoding="utf-8")
