def test_results_have_regions_in_code_points_and_their_sources(tenkyo, copied, write, tides):
    write("references/scan.pdf", b"not a PDF")
    write("原稿 [1].md", f"<!-- tenkyo: ignore -->\n{tides}")
    (run,) = tenkyo("check", ".", "--format", "sarif").json["runs"]
    found, dismissed = run["results"]
    assert found["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert found["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "draft.md"},
        "region": {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": len(tides) + 1},
    }
    assert found["relatedLocations"][0]["physicalLocation"]["region"] == {
        "charOffset": 19,
        "charLength": len(tides),
    }
    assert dismissed["suppressions"] and "suppressions" not in found
    assert (
        dismissed["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        == "%E5%8E%9F%E7%A8%BF%20%5B1%5D.md"
    )
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"]
    assert "scan.pdf" in invocation["toolExecutionNotifications"][0]["message"]["text"]


def test_a_run_with_no_library_is_not_successful(tenkyo, write, tides):
    write("draft.md", tides)
    (run,) = tenkyo("check", "draft.md", "--format", "sarif").json["runs"]
    assert run["results"] == [] and not run["invocations"][0]["executionSuccessful"]
