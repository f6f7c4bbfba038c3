"""A timm model that ustk has never seen, to four gated bundles: python own_model.py FRAMES"""

import sys

import timm

from ustk import custom

network = timm.create_model("mobilenetv3_small_100.lamb_in1k", pretrained=True)
known = timm.data.resolve_model_data_config(network)
model = custom.from_module(
    network, "class", name="mobilenet", size=(224, 224), mean=known["mean"], std=known["std"]
)
for report in custom.export(model, data=sys.argv[1], precision="fp32"):
    print(f"{report.bundle}: passed on {report.frames} frames ({report.evidence})")
print(f"{custom.bench('bundles/mobilenet-openvino-fp32')['p50_ms']:.1f} ms a frame")
