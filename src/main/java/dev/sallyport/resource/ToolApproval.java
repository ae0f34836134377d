package dev.sallyport.resource;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import dev.sallyport.spec.ApprovalSpec;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(StrictResource.GROUP)
@Version(StrictResource.VERSION)
@Categories("sallyport")
@JsonClassDescription("One tool call that waits for a person. Sallyport creates it; an approver adds spec.verdict.")
@SchemaSwap(originalType = ToolApproval.class, fieldName = "spec", targetType = ApprovalSpec.class)
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Sandbox", jsonPath = ".spec.request.sandbox")
@AdditionalPrinterColumn(name = "Tool", jsonPath = ".spec.request.tool")
@AdditionalPrinterColumn(name = "Rule", jsonPath = ".spec.request.rule")
@AdditionalPrinterColumn(name = "By", jsonPath = ".spec.verdict.by")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Arguments", jsonPath = ".spec.request.arguments", priority = 1)
public final class ToolApproval extends StrictResource<ApprovalSpec, ApprovalStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;

    public ToolApproval() {
        super(ApprovalSpec.class);
    }
}
