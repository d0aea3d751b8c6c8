name: Windows

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  test-and-zip:
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Test
        run: |
          python -m pip install -e ".[test]"
          python -m pytest
          python -m pytest -m slow
      - name: Build the zip
        run: python .ci/windows/build.py
      - name: Run the demo from the zip
        run: |
          python -m zipfile -e dist/*-windows.zip "$RUNNER_TEMP/unpacked"
          cd "$RUNNER_TEMP" && unpacked/rating-processor/rating-processor.exe demo
      - uses: actions/upload-artifact@v4
        with:
          name: rating-processor-windows
          path: dist/*-windows.zip
