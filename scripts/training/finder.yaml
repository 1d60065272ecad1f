# An Ultralytics YOLO pose model with one class and one output scale. Pictures are shrunk until
# cards are 34 to 104 px long, so one scale is enough. Plain convolutions train fastest on a CPU.
nc: 1
kpt_shape: [8, 3]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 0.5]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Bottleneck, [96, True, 1, [3, 3], 1.0]]
  - [-1, 1, Bottleneck, [96, True, 1, [3, 3], 1.0]]

head:
  - [-1, 1, Conv, [128, 3, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
