"""Reports as JUnit XML: a suite for each, and a case for each check."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from ustk.folders import new_file, refuse_foreign_file
from ustk.parity.report import Report, Unfinished
from ustk.progress import printable


def clear_junit(path: Path) -> None:
    """A run that is killed must not leave the last one's verdict."""
    refuse_foreign_file(path, "<testsuite", "a JUnit report")
    path.unlink(missing_ok=True)


def _gated(report: Report) -> Element:
    name, failures = printable(report.name), sum(not check.passed for check in report.checks)
    suite = Element("testsuite", name=name, tests=str(len(report.checks)), failures=str(failures))
    caveats = [printable(f"Caveat: {caveat}") for caveat in report.caveats]
    worst = ["Worst frames:", *(printable(str(f)) for f in report.worst)] if report.worst else []
    properties = SubElement(suite, "properties")
    for caveat in report.caveats:
        SubElement(properties, "property", name="caveat", value=printable(caveat))
    for check in report.checks:
        case = SubElement(suite, "testcase", classname=name, name=printable(check.name))
        summary = printable(f"{check} (evidence: {check.evidence})")
        SubElement(case, "system-out").text = "\n".join([summary, *caveats])
        if not check.passed:
            SubElement(case, "failure", message=summary).text = "\n".join(worst)
    SubElement(suite, "system-out").text = "\n".join([*caveats, *worst])
    return suite


def _stopped(export: Unfinished) -> Element:
    name = printable(export.name)
    suite = Element("testsuite", name=name, tests="1", failures="0", errors="1")
    case = SubElement(suite, "testcase", classname=name, name="export")
    SubElement(case, "error", message=printable(export.error))
    return suite


def write_junit(results: Sequence[Report | Unfinished], path: Path) -> None:
    root = Element("testsuites")
    root.extend(_gated(each) if isinstance(each, Report) else _stopped(each) for each in results)
    indent(root)
    with new_file(path) as draft:
        ElementTree(root).write(draft, encoding="utf-8", xml_declaration=True)
