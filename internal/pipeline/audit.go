package pipeline

import (
	"github.com/percept/percept/internal/audit"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/target"
)

// auditColumns warns of target leakage and of a target value that was kept but dominates.
func (p pipeline) auditColumns(input estimator.RunInput) {
	table, rows := p.problem.table, p.problem.rows
	if input.Options.Textbook || len(rows) < ensemble.MinValidatedRows {
		return
	}
	bound, _ := input.Data.Encoder.Bind(table) // it was bound for training
	for _, column := range audit.FindLeakingColumns(bound.Columns(), p.getAuditTargets(), rows, input.ThreadCount) {
		const message = "possible target leakage: column %q alone almost determines the target"
		p.runtime.Reporter.Report(diagnostic.Warningf(TargetLeakage, message, column.Name).
			WithRemedy("if it is not known at prediction time, exclude it with %s", config.IgnoreOption))
	}
	if p.problem.target.Task == target.Regress {
		p.auditTargetOutliers()
	}
}

func (p pipeline) getAuditTargets() audit.Targets { return p.problem.getAuditTargets() }

func (p pipeline) auditTargetOutliers() {
	targets := p.getAuditTargets()
	for i, name := range p.problem.target.Columns {
		if row, found := targets.FindOutlier(p.problem.rows, i); found {
			const message = "%q is %.6g at %s, an outlier that has most of its variance"
			warning := diagnostic.Warningf(TargetOutlier, message, name, targets.Value(row, i), p.problem.table.Where(int(row)))
			p.runtime.Reporter.Report(warning.WithRemedy("correct it if it is a typo, or train with the huber loss"))
		}
	}
}
