package nn

// TrainConfig holds the settings of a trainer, on any back end.
type TrainConfig struct {
	Loss         Loss
	Optimizer    Optimizer
	BatchSize    int     // maximum number of rows in a step
	Dropout      float64 // fraction of the hidden ReLU outputs that a step zeroes
	InputDropout float64 // fraction of the numeric inputs that a step zeroes
	AverageSteps float64 // if above 0, the result is a moving average of the weights over about this many steps
	UseBF16      bool    // compute the dense products of a step in bfloat16
	Seed         uint64
	Threads      int
}

// A Method is an update rule. Each follows PyTorch's definition.
type Method uint8

// The methods.
const (
	Descent Method = iota
	Momentum
	Nesterov
	Adam
	AdamW // L2 decays the weights directly, instead of adding to their gradient
)

// An Optimizer is a method and its settings.
type Optimizer struct {
	Method       Method
	Beta1, Beta2 float64 // Beta1 is also the momentum
	L2           float64 // the penalty is ½·L2·Σw² over the parameters with WeightDecay, whatever the batch size
	L1           float64 // after each step, the parameters with L1 move toward 0 by the learning rate times this
	L2Biases     bool    // L2 also applies to the parameters without WeightDecay
	SumLoss      bool    // minimize a batch's summed loss instead of its mean
}

// AppliesL2 reports whether the L2 penalty covers p.
func (o *Optimizer) AppliesL2(p *Parameter) bool { return p.WeightDecay || o.L2Biases }
