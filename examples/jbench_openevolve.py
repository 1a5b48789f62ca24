"""An evaluator for OpenEvolve 0.4. Run as a script, it writes the first program and the configuration.

export JBENCH_TASK=texture-decode:small:train-0
python examples/jbench_openevolve.py MODEL URL
openevolve-run solution.ts examples/jbench_openevolve.py --config openevolve.yaml
"""

import os
import sys
from pathlib import Path

import yaml
from openevolve.evaluation_result import EvaluationResult

import jbench

TASK = os.environ.get("JBENCH_TASK") or sys.exit("Set JBENCH_TASK to a task, such as FAMILY:small:SEED.")
client = jbench.Client()


def evaluate(program_path: str) -> EvaluationResult:
    grade = client.grade(TASK, Path(program_path).read_text("utf-8"), time_limit=120)
    # A search needs `reward`, which ranks slower programs above wrong ones.
    metrics = {"combined_score": float(grade["reward"]), "gain": float(grade["gain"])}
    return EvaluationResult(metrics, artifacts={"feedback": grade["feedback"]})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    prompt = client.prompt(TASK)
    config = {
        "language": "typescript",
        "max_code_length": 2**20,
        "llm": {"api_base": sys.argv[2], "models": [{"name": sys.argv[1]}]},
        "prompt": {"system_message": prompt["text"]},
        "evaluator": {"cascade_evaluation": False},
    }
    for name, text in {"solution.ts": prompt["source"], "openevolve.yaml": yaml.safe_dump(config)}.items():
        with open(name, "x", encoding="utf-8") as file:
            file.write(text)
