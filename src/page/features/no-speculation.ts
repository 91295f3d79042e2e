/** Removes a page's speculation rules before Chrome acts on them. What they prefetch cannot be paused. */
function removeRules(): void {
  for (const rules of document.querySelectorAll('script[type="speculationrules" i]')) rules.remove();
}

new MutationObserver(removeRules).observe(document, { childList: true, subtree: true });
removeRules();
