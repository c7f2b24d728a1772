"""Excel's workbooks, and the sheets and number formats that OpenDocument's share with them."""
